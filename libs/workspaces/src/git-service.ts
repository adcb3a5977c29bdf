import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Logger } from '@nestjs/common';
import { packageFile, Refusal } from '#libs/foundation';
import { Git } from './git.js';
import type { Arrival } from './intake.js';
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

const logger = new Logger('Workspaces');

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
  /** Throws a Refusal, whose words the client is shown, to turn a push away. */
  admit(arrival: Arrival): Promise<void>;
  /** Also called where the client has left after `main` moved. */
  onPush(from: string, to: string): Promise<void>;
}

/** The hook tells what a push asks for, as `main` before and after would also show the turns that landed meanwhile. */
export async function serveGit(
  repository: WorkspaceRepository,
  service: GitService,
  exchange: Exchange,
): Promise<void> {
  const { git } = repository;
  const { input, output, signal } = exchange;
  const env = { WORKMATE_MOST_PATHS: String(MOST_PATHS) };
  const moves: [from: string, to: string][] = [];

  async function judge(question: string): Promise<string> {
    const [, known = '', tip = '', quarantine = ''] = /^(\w+) (\w+) (.+)$/.exec(question) ?? [];
    const folder = resolve(git.folder, quarantine);
    try {
      await exchange.admit({ git: new Git(git.folder, folder), folder, tip, known });
      moves.push([known, tip]);
      return 'admitted';
    } catch (err) {
      if (err instanceof Refusal) return err.message;
      logger.error({ err }, 'a push could not be checked');
      return 'The push could not be checked. Try again; if this goes on, tell the operator.';
    }
  }

  const talk = (hook: Duplex): void =>
    void createInterface({ input: hook.on('error', () => undefined) })
      .on('error', () => undefined)
      .on('line', (question) => void judge(question).then((verdict) => hook.write(`${verdict}\n`)));
  try {
    const answer = git.stream([...commandOf(service), git.folder], { input, env, settings: RULES, signal, talk });
    await pipeline(answer, output, { end: false });
  } finally {
    for (const [from, to] of moves)
      if ((await repository.commonAncestor(to, await repository.main())) === to) await exchange.onPush(from, to);
  }
}
