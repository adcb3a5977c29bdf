import { randomBytes } from 'node:crypto';
import { type Duplex, PassThrough, type Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import getRawBody from 'raw-body';
import {
  type Args,
  ATTACHMENTS_FOLDER,
  type Command,
  type Launch,
  type Result,
  RunnerError,
  unpackApproved,
} from '#libs/runner-protocol';
import type { Folders, Sandbox } from './driver.js';

const END_TIMEOUT_MS = 10_000;
export const WIPE_TIMEOUT_MS = 600_000;

/** A shell script of Workmate's own. It starts in the checkout. */
export interface Job extends Partial<Pick<Launch, 'args' | 'env' | 'files'>> {
  script: string;
  seconds: number;
}

/** A turn's hold on its conversation's place in a sandbox. */
export class Desk {
  /** It has outgrown the tenant's storage, and is emptied when it is released. */
  isOverLimit = false;
  private readonly released = new AbortController();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly turn: Args<'accept'>,
    /** As the turn found it. */
    readonly found: Result<'begin'>,
    readonly folders: Folders,
    private readonly onRelease: () => void,
  ) {}

  async sync(target: Omit<Args<'sync'>, keyof Args<'accept'>>, pack: Readable, signal: AbortSignal): Promise<void> {
    await this.sandbox.link.call('sync', { ...this.turn, ...target }, signal, pack);
  }

  async approve(archive: Readable, signal: AbortSignal): Promise<void> {
    const { approvedFolder, link } = this.sandbox;
    await (approvedFolder ? unpackApproved(approvedFolder, archive) : link.call('approve', this.turn, signal, archive));
  }

  /** Makes the conversation's attachments exactly these. Only those that are not there yet are opened. */
  async stock(files: { path: string; size: number; open(): Readable }[], signal: AbortSignal): Promise<void> {
    const { link } = this.sandbox;
    const { missing } = await link.call('stock', { ...this.turn, paths: files.map(({ path }) => path) }, signal);
    for (const [index, file] of files.entries())
      if (missing.includes(index))
        await link.call('attach', { ...this.turn, path: file.path, size: file.size }, signal, file.open());
  }

  /** Puts a file beside the attachments, where it stays until they are next stocked. Resolves with its path. */
  async put(name: string, size: number, bytes: Readable, signal: AbortSignal): Promise<string> {
    const path = `${randomBytes(6).toString('hex')}/${name}`;
    await this.sandbox.link.call('attach', { ...this.turn, path, size }, signal, bytes);
    return `${this.found.folder}/home/${ATTACHMENTS_FOLDER}/${path}`;
  }

  /** It takes the place of a warm agent. One that runs out of time ends with the code 124. */
  async run({ script, seconds, args = [], env = {}, files = {} }: Job, signal: AbortSignal): Promise<Result<'agent'>> {
    this.found.warmAgent = null;
    const line = ['--kill-after=5', String(seconds), 'sh', '-c', `exec </dev/null >&2\n${script}`, 'sh', ...args];
    const launch = { command: 'timeout', args: line, env, files, remove: [] };
    const { output, result } = this.sandbox.link.start('agent', { ...this.turn, launch }, signal);
    output.resume();
    return result.finally(() => output.destroy());
  }

  /** For a file that is too large to be held in memory. The sandbox may send more than `maxBytes`. */
  open(path: string, maxBytes: number, signal: AbortSignal): Omit<Command<'read'>, 'input'> {
    const { input, output, result } = this.sandbox.link.start('read', { ...this.turn, path, maxBytes }, signal);
    input.end();
    return { output, result };
  }

  async read(
    path: string,
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<Buffer | Exclude<Result<'read'>['found'], 'file'>> {
    const { output, result } = this.open(path, maxBytes, signal);
    const [bytes, { found }] = await Promise.all([getRawBody(output, { limit: maxBytes }), result]).finally(() =>
      output.destroy(),
    );
    return found === 'file' ? bytes : found;
  }

  /** Starts an agent or, with no `launch`, attaches to the warm one. */
  agent(launch: Launch | undefined): Command<'agent'> {
    return this.sandbox.link.start('agent', { ...this.turn, launch }, this.released.signal);
  }

  async markRuntime(signal: AbortSignal): Promise<void> {
    await this.sandbox.link.call('ready', this.turn, signal);
  }

  serveGateway(onConnection: (connection: Duplex) => void): void {
    this.sandbox.link.accept(this.turn, this.released.signal, onConnection);
  }

  async hasChanges(question: Omit<Args<'inspect'>, keyof Args<'accept'>>, signal: AbortSignal): Promise<boolean> {
    return (await this.sandbox.link.call('inspect', { ...this.turn, ...question }, signal)).changed;
  }

  async shed(base: string, keepBytes: number, signal: AbortSignal): Promise<void> {
    await this.sandbox.link.call('shed', { ...this.turn, base, keepBytes }, signal);
  }

  /** On the disk that the desk is on, which others share. It can still be asked after the release. */
  async freeBytes(): Promise<number> {
    const { conversationId } = this.turn;
    return (await this.sandbox.link.call('space', { conversationId }, AbortSignal.timeout(END_TIMEOUT_MS))).freeBytes;
  }

  /** Hands `receive` a pack of the checkout's files, and resolves with their tree. */
  async snapshot(base: string, receive: (pack: Readable) => Promise<void>, signal: AbortSignal): Promise<string> {
    const { input, output, result } = this.sandbox.link.start('snapshot', { ...this.turn, base }, signal);
    input.end();
    // Git closes its input at the pack's last byte. That must not cancel the command, whose result is still to come.
    await receive(output.pipe(new PassThrough())).catch(async (error: unknown) => {
      // If the sandbox broke off by itself, that explains the broken pack. If we did, its result says nothing.
      const inside = await Promise.race([
        result.then(
          () => undefined,
          (cause: unknown) => cause,
        ),
        setImmediate(),
      ]);
      output.destroy();
      throw inside instanceof RunnerError && (inside.code !== 'link_lost' || !this.sandbox.link.isOpen)
        ? inside
        : error;
    });
    output.unpipe().resume();
    return (await result).tree;
  }

  /** Releases it, with an agent that the next turn can attach to. If this fails, the desk is still to be released. */
  async leaveStarting(launch: Launch, warmAgent: string, signal: AbortSignal): Promise<void> {
    await this.sandbox.link.call('leaveStarting', { ...this.turn, launch, warmAgent }, signal);
    this.onRelease();
  }

  /** Never fails: a runner that cannot be told loses its link, which ends the turn's processes too. */
  release(warmAgent: string | null): Promise<void> {
    return this.end(warmAgent, this.isOverLimit);
  }

  /** No file stays, and so none of the runtime's history. */
  releaseEmptied(): Promise<void> {
    return this.end(null, true);
  }

  private async end(warmAgent: string | null, wipe: boolean): Promise<void> {
    this.released.abort();
    const timeout = AbortSignal.timeout(wipe ? WIPE_TIMEOUT_MS : END_TIMEOUT_MS);
    await this.sandbox.link.call('end', { ...this.turn, warmAgent, wipe }, timeout).catch(() => {
      if (timeout.aborted) this.sandbox.link.close();
    });
    this.onRelease();
  }
}
