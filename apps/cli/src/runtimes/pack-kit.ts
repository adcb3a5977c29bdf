// A step of the build. Sandboxes get no node_modules, so the agents that come with Workmate are copied into a folder for them.
import { cpSync, readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { KNOWN_PROFILES } from '#libs/runtimes';

const KIT = fileURLToPath(new URL('../../../../sandbox/agents', import.meta.url));
const UNUSED = /^(node_modules|examples|src)$|\.(map|d\.[cm]?ts)$/;

const Manifest = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });

function copyPackage(name: string, neededBy: string, into: string, needs: string[] | 'as declared'): void {
  const manifest = findPackageJSON(name, neededBy);
  if (!manifest) throw new Error(`The package ${name} is not installed.`);
  const [source, target] = [dirname(manifest), join(into, 'node_modules', name)];
  cpSync(source, target, { recursive: true, filter: (path) => !UNUSED.test(relative(source, path)) });
  const { dependencies } = Manifest.parse(JSON.parse(readFileSync(manifest, 'utf8')));
  for (const each of needs === 'as declared' ? Object.keys(dependencies) : needs)
    copyPackage(each, manifest, target, 'as declared');
}

for (const { name, bundle } of KNOWN_PROFILES)
  for (const [copied, needs] of Object.entries(bundle?.copies ?? {}))
    copyPackage(copied, fileURLToPath(import.meta.url), join(KIT, name), needs);
