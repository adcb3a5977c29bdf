import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(findPackageJSON(import.meta.url) ?? '.');

/** A file that ships with Workmate, whether it runs from source, from a build or from an installed package. */
export function packageFile(...path: string[]): string {
  return join(root, ...path);
}
