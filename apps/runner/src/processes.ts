import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Launch, quiet, RunnerError, type RunnerOptions } from '#libs/runner-protocol';

/** Threads count too. It keeps one conversation from taking all of its container's pids. */
const MAX_TASKS = 256;
const KILL_ROUNDS = 500;
const MAX_OUTPUT = 64_000;
/** An agent can leave things that make git wait for ever, such as a pipe named .gitignore. */
const SCRIPT_SECONDS = { quick: 20, slow: 600 };

/** The kernel kills the largest process first, and among many small ones that would be the runner, with every turn of the tenant. */
const OOM_SCORE = { working: 300, expendable: 1000 };

// Through the shell, as the runner itself may not enter the checkout.
const START_AGENT = `ulimit -f "$1" 2>/dev/null; shift
  { echo ${OOM_SCORE.working} >/proc/self/oom_score_adj; } 2>/dev/null
  cd "$DESK_WORK" && exec "$@"`;

export interface ScriptOptions {
  input?: Readable;
  /** Gets what the script writes to descriptor 3. */
  output?: Writable;
  /** It gets as long as one with a stream does. */
  isSlow?: boolean;
}

/** Starts, finds and kills the processes of one conversation. */
export class Processes {
  private isExpendable = false;
  private lastAdjustment: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: Pick<RunnerOptions, 'walls' | 'ownFolder'>,
    private readonly uid: number,
    private readonly desk: string,
  ) {}

  startAgent({ command, args, env, isOwners }: Launch, maxFileBytes?: number): ChildProcessWithoutNullStreams {
    const line =
      this.options.walls === 'uid' ? ['prlimit', `--nproc=${MAX_TASKS}`, '--', command, ...args] : [command, ...args];
    const blocks = maxFileBytes ? String(Math.ceil(maxFileBytes / 512)) : 'unlimited';
    const options = this.spawnOptions(env);
    if (isOwners) options.env = { ...process.env, ...env, DESK: this.desk, DESK_WORK: options.env.DESK_WORK };
    return spawn('sh', ['-c', START_AGENT, 'sh', blocks, ...line], options);
  }

  /** Everything that touches the agent's folders is a script that runs with the agent's rights, never with the runner's. */
  async run(script: string, args: string[], { input, output, isSlow }: ScriptOptions = {}): Promise<string> {
    const seconds = input || output || isSlow ? SCRIPT_SECONDS.slow : SCRIPT_SECONDS.quick;
    const child = spawn('sh', ['-c', script, 'sh', ...args], {
      ...this.spawnOptions({}),
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    const killGroup = (): unknown => ifStillThere(() => child.pid && process.kill(-child.pid, 'SIGKILL'));
    const overdue = setTimeout(killGroup, seconds * 1000);
    const said = { out: '', error: '' };
    child.stdout.on('data', (bytes: Buffer) => (said.out = (said.out + bytes.toString()).slice(0, MAX_OUTPUT)));
    child.stderr.on('data', (bytes: Buffer) => (said.error = (said.error + bytes.toString()).slice(-MAX_OUTPUT)));
    quiet(child.stdin);
    if (input) input.once('close', () => child.stdin.end()).pipe(child.stdin);
    else child.stdin.end();
    const extra = quiet(child.stdio[3] as Readable);
    if (output)
      extra.pipe(
        output.once('close', () => extra.destroy()),
        { end: false },
      );
    else extra.resume();
    await once(child, 'close').finally(() => clearTimeout(overdue));
    if (child.exitCode !== 0) throw new RunnerError('command_failed', said.error.slice(-1000));
    return said.out;
  }

  list(): number[] {
    if (process.platform === 'darwin') return this.listWithoutProc();
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 1 && pid !== process.pid && this.isOurs(pid));
  }

  /** Repeats until none is left, since a process can fork while the others are being killed. */
  async killAll(spared: ReadonlySet<number>): Promise<void> {
    for (let round = 0; round < KILL_ROUNDS; round++) {
      const doomed = this.list().filter((pid) => !spared.has(pid));
      if (doomed.length === 0) return;
      for (const pid of doomed) ifStillThere(() => process.kill(pid, 'SIGKILL'));
      await sleep(2);
    }
  }

  /** When memory runs out, the kernel takes expendable processes before one that is working, unless that holds most of it. */
  setExpendable(pids: ReadonlySet<number>, expendable: boolean): void {
    if (expendable === this.isExpendable) return;
    this.isExpendable = expendable;
    const script = 'score=$1; shift; for pid; do echo $score >/proc/$pid/oom_score_adj; done';
    const args = [OOM_SCORE[expendable ? 'expendable' : 'working'], ...pids].map(String);
    this.lastAdjustment = this.lastAdjustment.then(() => this.run(script, args)).catch(() => undefined);
  }

  private spawnOptions(env: Record<string, string>): {
    env: NodeJS.ProcessEnv;
    cwd: string;
    uid?: number;
    gid?: number;
  } {
    const home = join(this.desk, 'home');
    return {
      cwd: '/',
      env: {
        PATH: process.env.PATH,
        LANG: 'C.UTF-8',
        ...env,
        HOME: home,
        TMPDIR: join(home, 'tmp'),
        DESK: this.desk,
        DESK_WORK: this.options.ownFolder ?? join(this.desk, 'checkout'),
      },
      ...(this.options.walls === 'uid' && { uid: this.uid, gid: this.uid }),
    };
  }

  private listWithoutProc(): number[] {
    return execFileSync('ps', ['-xEww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: Infinity })
      .split('\n')
      .filter((line) => `${line} `.includes(` DESK=${this.desk} `))
      .map((line) => Number.parseInt(line));
  }

  private isOurs(pid: number): boolean {
    const read = (file: string): string => ifStillThere(() => readFileSync(`/proc/${pid}/${file}`, 'latin1')) ?? '';
    if (this.options.walls === 'none')
      return read('environ')
        .split('\0')
        .includes(Buffer.from(`DESK=${this.desk}`).toString('latin1'));
    const status = read('status');
    // A process whose first thread has ended shows as a zombie while its others run on.
    const isDead = status === '' || (status.includes('\nState:\tZ') && status.includes('\nThreads:\t1\n'));
    return !isDead && (this.options.walls === 'namespace' || status.includes(`\nUid:\t${this.uid}\t`));
  }
}

function ifStillThere<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
