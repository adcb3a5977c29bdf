import { createInterface, type Interface } from 'node:readline';
import type { Output } from './output.js';

const PROMPT = '> ';
/** An unfinished line is drawn anew with every word, so it must not outgrow the screen. */
const LONGEST_OPEN_LINE = 400;

export const hasScreen = (): boolean =>
  process.stdin.isTTY && process.stdout.isTTY && process.stderr.isTTY && process.env.TERM !== 'dumb';

/** A terminal in which the person can type while a turn is drawn. What is live is part of the prompt, which readline redraws. */
export class Screen implements Output {
  readonly isLive = true;
  readonly input: Interface = createInterface({ input: process.stdin, output: process.stdout, prompt: PROMPT });
  private openLine = '';
  private liveLines: string[] = [];
  /** From the top of the prompt to the cursor. */
  private rows = 0;
  private isOpen = true;

  constructor() {
    const measure = (): number => (this.rows = this.input.getCursorPos().rows);
    process.stdin.on('keypress', measure);
    this.input.on('line', (line) => {
      this.erase(this.rows + 1);
      const said = this.openLine && `${this.openLine}\n`;
      this.openLine = '';
      process.stdout.write(`${said}${PROMPT}${line}\n`);
      this.prompt();
    });
    this.input.once('close', () => {
      process.stdin.off('keypress', measure);
      this.erase(this.rows);
      process.stdout.write(this.openLine);
      this.isOpen = false;
    });
    this.prompt();
  }

  say(text: string): void {
    const all = this.openLine + text;
    const cut = all.lastIndexOf('\n') + 1;
    const isLong = all.length - cut > LONGEST_OPEN_LINE;
    const end = isLong ? Math.max(all.lastIndexOf(' ') + 1, all.length - LONGEST_OPEN_LINE / 2) : cut;
    this.openLine = all.slice(end);
    this.write(this.isOpen ? all.slice(0, end) + (isLong ? '\n' : '') : text);
  }

  remark(lines: string[]): void {
    if (this.openLine) this.say('\n');
    this.write(lines.map((line) => `${line}\n`).join(''));
  }

  live(lines: string[]): void {
    this.liveLines = lines;
    this.write('');
  }

  private write(text: string): void {
    if (this.isOpen && text) this.erase(this.rows);
    // Readline goes up by as many rows before it draws.
    if (text) process.stdout.write(text + (this.isOpen ? '\n'.repeat(this.rows) : ''));
    if (this.isOpen) this.prompt();
  }

  private prompt(): void {
    const fitting = this.liveLines.slice(0, Math.max(1, ((process.stdout.rows || 24) >> 1) + 4));
    this.input.setPrompt([...(this.openLine ? [this.openLine] : []), ...fitting, PROMPT].join('\n'));
    this.input.prompt(true);
    this.rows = this.input.getCursorPos().rows;
  }

  private erase(rows: number): void {
    process.stdout.moveCursor(0, -rows);
    process.stdout.cursorTo(0);
    process.stdout.clearScreenDown();
  }
}
