import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join } from 'node:path';
import { type Duplex, PassThrough, pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export class GitError extends Error {
  constructor(
    readonly code: string,
    readonly status: number | null,
    readonly stderr: string,
  ) {
    super(`${code} failed: ${stderr}`);
  }
}

export interface GitOptions {
  input?: string | Buffer | Readable;
  env?: Record<string, string>;
  /** They go by the environment, which other users cannot list, and come before Workmate's usual ones. */
  settings?: Record<string, string>;
  signal?: AbortSignal;
  /** Exit statuses besides 0 that are an answer, not a failure. */
  accept?: number[];
  /** Gets the other end of descriptor 3, which git passes on to its hooks. */
  talk?: (channel: Duplex) => void;
}

/** All tenants share the process that holds an answer, and a commit in a pushed history can list files without end. */
const MOST_BYTES = 100 * 2 ** 20;

const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsync': 'committed',
  'core.fsyncMethod': 'batch',
  'gc.auto': '0',
  'core.quotePath': 'false',
};

function asVariables(settings: Record<string, string>): Record<string, string> {
  const entries = Object.entries({ ...SETTINGS, ...settings });
  const pairs = entries.flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(entries.length), ...Object.fromEntries(pairs) };
}

/** In a list of folders, a colon would end it. */
const quoted = (folder: string): string => `"${folder.replace(/["\\]/g, '\\$&')}"`;

/** Runs git on a bare repository that only the host writes to, unswayed by the machine's own git settings. */
export class Git {
  /** With `quarantine`, new objects go to that folder, and those in it can be read beside the repository's own. */
  constructor(
    readonly folder: string,
    private readonly quarantine?: string,
  ) {}

  /** Ends only once git has succeeded, so output that was cut short is an error. */
  stream(args: string[], { input = '', env, settings = {}, signal, accept = [], talk }: GitOptions = {}): Readable {
    const child = spawn('git', args, {
      // Git's helpers do the work, and would outlive it.
      detached: signal !== undefined,
      stdio: ['pipe', 'pipe', 'pipe', talk ? 'pipe' : 'ignore'],
      env: {
        PATH: process.env.PATH,
        GIT_DIR: this.folder,
        ...(this.quarantine && {
          GIT_OBJECT_DIRECTORY: this.quarantine,
          GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted(join(this.folder, 'objects')),
        }),
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_LITERAL_PATHSPECS: '1',
        ...asVariables(settings),
        ...env,
      },
    }) as ChildProcessWithoutNullStreams;
    talk?.(child.stdio[3] as Duplex);
    const stop = (): void => {
      if (child.pid && child.exitCode === null) process.kill(-child.pid);
    };
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    child.once('exit', () => signal?.removeEventListener('abort', stop));
    // Its reader may attach later than the error comes, and still finds the stream errored.
    const output = new PassThrough().on('error', () => undefined).once('close', () => child.stdout.destroy());
    const stderr = text(child.stderr).catch(() => '');
    pipeline(input instanceof Readable ? input : Readable.from([input]), child.stdin, () => undefined);
    child.stdout.pipe(output, { end: false });
    child.on('error', (error) => output.destroy(error));
    child.on('close', (status) => {
      if (status === 0 || (status !== null && accept.includes(status))) output.end();
      else void stderr.then((said) => output.destroy(new GitError(`git ${args[0]}`, status, said)));
    });
    return output;
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.stream(args, options) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MOST_BYTES) throw new GitError(`git ${args[0]}`, null, 'Its output is too long.');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  async line(args: string[], options?: GitOptions): Promise<string> {
    return (await text(this.stream(args, options))).trim();
  }

  /** The fields of `-z` output. Latin-1 keeps a name's bytes exactly, whatever they are; see {@link readablePath}. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString('latin1').split('\0').slice(0, -1);
  }
}

export function readablePath(rawPath: string): string {
  return Buffer.from(rawPath, 'latin1').toString();
}

export function rawPath(path: string): string {
  return Buffer.from(path).toString('latin1');
}
