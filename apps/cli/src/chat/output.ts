/** Where a chat is written. */
export interface Output {
  /** Whether {@link live} shows anything. */
  readonly isLive: boolean;
  /** The agent's words, as they come. */
  say(text: string): void;
  /** Workmate's own lines. They begin on a new line. */
  remark(lines: string[]): void;
  /** Lines that stay at the bottom until they are replaced. */
  live(lines: string[]): void;
}

/** For pipes and files: what the agent says goes to standard output, and everything else to standard error. */
export class PlainOutput implements Output {
  readonly isLive = false;
  private atLineStart = true;

  say(text: string): void {
    this.atLineStart = text ? text.endsWith('\n') : this.atLineStart;
    process.stdout.write(text);
  }

  remark(lines: string[]): void {
    if (!this.atLineStart) this.say('\n');
    for (const line of lines) process.stderr.write(`${line}\n`);
  }

  live(): void {
    // What has been written cannot be taken back.
  }
}
