import type { Readable } from 'node:stream';
import { packageFile } from '#libs/foundation';
import type { WorkspaceRepository } from './workspace-repository.js';

export const GIT_SERVICES = ['git-upload-pack', 'git-receive-pack'] as const;
export type GitService = (typeof GIT_SERVICES)[number];

export const MAX_PUSH_MB = 100;

/** Turns and holds build on `main`, so it only ever moves forward. The hook says the same in plain words. */
const RULES = {
  'core.hooksPath': packageFile('templates/git-hooks'),
  'receive.denyNonFastForwards': 'true',
  'receive.denyDeletes': 'true',
  'receive.fsckObjects': 'true',
  'receive.autogc': 'false',
  'receive.maxInputSize': `${MAX_PUSH_MB}m`,
};

const commandOf = (service: GitService): string[] => [service.replace('git-', ''), '--stateless-rpc'];

/** The first step of git's smart HTTP. It stays at protocol version 0, in which a client can fetch only what `main` leads to. */
export async function advertisement({ git }: WorkspaceRepository, service: GitService): Promise<Buffer> {
  const title = `# service=${service}\n`;
  const refs = await git.bytes([...commandOf(service), '--advertise-refs', git.folder]);
  return Buffer.concat([Buffer.from(`${(title.length + 4).toString(16).padStart(4, '0')}${title}0000`), refs]);
}

export function serveGit(
  { git }: WorkspaceRepository,
  service: GitService,
  input: Readable,
  signal: AbortSignal,
): Readable {
  return git.stream([...commandOf(service), git.folder], { input, settings: RULES, signal });
}
