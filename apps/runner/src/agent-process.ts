import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { quiet, type Result } from '#libs/runner-protocol';

const STDERR_KEPT = 2000;
const NEWLINE = 0x0a;
/** A child of the agent can hold its stdout open, so its last output is waited for only this long. */
const DRAIN_MS = 100;

/** A running agent. Turns attach to it one after another, and its stdin stays open between them. */
export class AgentProcess {
  isRunning = true;
  private readonly exited: Promise<Result<'agent'>>;
  private stream: Duplex | undefined;
  private stderr = '';
  private atLineStart = true;
  private skipsToNextLine = false;

  constructor(private readonly child: ChildProcessWithoutNullStreams) {
    quiet(child.stdin);
    child.stdout.on('data', (bytes: Buffer) => this.forward(bytes));
    child.stderr.on('data', (bytes: Buffer) => (this.stderr = (this.stderr + bytes.toString()).slice(-STDERR_KEPT)));
    this.exited = new Promise<void>((resolve) => {
      child.once('error', () => resolve()).once('close', () => resolve());
      child.once('exit', () => void sleep(DRAIN_MS).then(resolve));
    }).then(() => {
      this.isRunning = false;
      this.stream = undefined;
      return { code: child.exitCode, signal: child.signalCode, stderr: this.stderr };
    });
  }

  /** Resolves when the agent exits. */
  attach(stream: Duplex): Promise<Result<'agent'>> {
    this.detach();
    this.stream = stream;
    this.skipsToNextLine = !this.atLineStart;
    stream.on('drain', () => this.child.stdout.resume()).pipe(this.child.stdin, { end: false });
    return new Promise((resolve, reject) => {
      const onExit = (): void => void this.exited.then(resolve);
      if (!this.isRunning || this.child.exitCode !== null || this.child.signalCode !== null) onExit();
      this.child.once('exit', onExit).once('error', onExit);
      stream.once('close', () => {
        this.child.off('exit', onExit).off('error', onExit);
        if (this.stream === stream) this.detach();
        reject(new Error('The turn let go of the agent.'));
      });
    });
  }

  detach(): void {
    this.stream?.unpipe(this.child.stdin);
    this.stream = undefined;
    this.child.stdout.resume();
  }

  /** What the agent says between turns is dropped, and a turn never gets the second half of a line. */
  private forward(bytes: Buffer): void {
    const from = this.skipsToNextLine ? bytes.indexOf(NEWLINE) + 1 : 0;
    this.skipsToNextLine &&= from === 0;
    this.atLineStart = bytes.at(-1) === NEWLINE;
    if (this.skipsToNextLine || from === bytes.length) return;
    if (this.stream?.write(bytes.subarray(from)) === false) this.child.stdout.pause();
  }
}
