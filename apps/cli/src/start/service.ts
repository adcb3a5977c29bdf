import { type ChildProcess, fork } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { LEAN_NODE } from '../lean-node.js';

const Ready = z.object({ url: z.string().optional() });
const LONGEST_PAUSE_MS = 10_000;
const STDERR_KEPT = 4000;
/** What a process wrote last can arrive after the news of its end. */
const LAST_WORDS_MS = 50;

interface Recipe {
  title: string;
  /** In a process group of its own, so that Ctrl-C reaches only the supervisor, which stops things in order. */
  spawn(): ChildProcess;
  /** Resolves when it can be used; with its address, if it has one. */
  ready(child: ChildProcess): Promise<string | undefined>;
  stopSignal: NodeJS.Signals;
  /** Stops it without waiting for its work. */
  hurrySignal: NodeJS.Signals;
  /** Why it ended. */
  explain(stderr: string): string;
}

/** A child process that is started again if it dies, once it has been ready. */
export class Service {
  private child: ChildProcess | undefined;
  private exited: Promise<unknown> = Promise.resolve();
  private restart: NodeJS.Timeout | undefined;
  private state: 'starting' | 'serving' | 'stopping' = 'starting';
  private failures = 0;

  constructor(private readonly recipe: Recipe) {}

  static app(name: 'api' | 'worker', env: NodeJS.ProcessEnv, log: number): Service {
    const main = fileURLToPath(new URL(`../../../${name}/src/main.js`, import.meta.url));
    return new Service({
      title: name === 'api' ? 'The API' : 'The worker',
      spawn: () =>
        fork(main, {
          env: { ...LEAN_NODE.env, ...env },
          execArgv: [...process.execArgv, ...LEAN_NODE.flags],
          detached: true,
          stdio: ['ignore', log, 'pipe', 'ipc'],
        }),
      ready: (child) => new Promise((resolve) => child.once('message', (message) => resolve(Ready.parse(message).url))),
      stopSignal: 'SIGTERM',
      hurrySignal: 'SIGKILL',
      explain: (stderr) => stderr.replace(/^workmate: /m, '').trim(),
    });
  }

  async start(): Promise<string | undefined> {
    const { title } = this.recipe;
    const child = (this.child = this.recipe.spawn());
    let stderr = '';
    child.stderr?.on('data', (bytes: Buffer) => (stderr = (stderr + bytes.toString()).slice(-STDERR_KEPT)));
    const exited = (this.exited = new Promise<string>((resolve) => {
      child
        .once('error', (error) => resolve(error.message))
        .once('exit', (code, signal) => resolve(signal ?? `exit status ${code}`));
    }));
    const failedToStart = exited.then(async (how) => {
      await sleep(LAST_WORDS_MS);
      if (this.state === 'serving')
        this.startAgain(`${title} ended (${how}) and is started again. ${this.recipe.explain(stderr)}`);
      throw new Error(`${title} could not start (${how}). ${this.recipe.explain(stderr)}`);
    });
    const url = await Promise.race([this.recipe.ready(child), failedToStart]);
    if (this.state === 'starting') this.state = 'serving';
    this.failures = 0;
    return url;
  }

  async stop(): Promise<void> {
    this.state = 'stopping';
    clearTimeout(this.restart);
    this.child?.kill(this.recipe.stopSignal);
    await this.exited;
  }

  hurry(): void {
    this.state = 'stopping';
    this.child?.kill(this.recipe.hurrySignal);
  }

  private startAgain(why: string): void {
    console.error(why.trim());
    this.restart = setTimeout(
      () => void this.start().catch(() => undefined),
      Math.min(100 * 4 ** this.failures++, LONGEST_PAUSE_MS),
    );
  }
}
