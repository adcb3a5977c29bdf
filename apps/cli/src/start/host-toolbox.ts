import { resolve } from 'node:path';
import type { Config, SandboxKind } from '#libs/foundation';
import { runsOnHost } from '#libs/sandbox';
import { toolboxFolder } from './toolbox.js';

/** Undefined where the toolbox is switched off, or comes with an image. */
export function toolboxOnHost(kind: SandboxKind | undefined, { sandbox }: Config): string | undefined {
  return runsOnHost(kind) && sandbox.hasToolbox ? resolve(sandbox.toolboxFolder ?? toolboxFolder()) : undefined;
}
