import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { packageFile } from '#libs/foundation';
import { MOST_PATHS, type WorkspaceRepository } from './workspace-repository.js';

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

export interface Exchange {
  input: Readable;
  /** It is left open. */
  output: Writable;
  signal: AbortSignal;
  /** Also called where the client has left after `main` moved. */
  onPush(from: string, to: string): Promise<void>;
}

/** The hook notes what a push asks for, as `main` before and after would also show the turns that landed meanwhile. */
export async function serveGit(
  repository: WorkspaceRepository,
  service: GitService,
  exchange: Exchange,
): Promise<void> {
  const { git } = repository;
  const { input, output, signal } = exchange;
  const moves = join(git.folder, `moves-${randomUUID()}`);
  const env = { WORKMATE_MOVES: moves, WORKMATE_MOST_PATHS: String(MOST_PATHS) };
  try {
    const answer = git.stream([...commandOf(service), git.folder], { input, env, settings: RULES, signal });
    await pipeline(answer, output, { end: false });
  } finally {
    const asked = await readFile(moves, 'utf8').catch(() => '');
    await rm(moves, { force: true });
    for (const [, from = '', to = ''] of asked.matchAll(/(\w+) (\w+)/g))
      if ((await repository.commonAncestor(to, await repository.main())) === to) await exchange.onPush(from, to);
  }
}
