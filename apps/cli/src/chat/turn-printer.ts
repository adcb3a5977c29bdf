import { styleText } from 'node:util';
import { z } from 'zod';
import type { Progress } from '#libs/turn-view';

export const EndedTurn = z.object({
  reply: z.string().default(''),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  sentFiles: z.array(z.string()).optional(),
  notes: z.array(z.string()).default([]),
});

/** An agent's words must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '');
}

/** What the agent says goes to standard output, and everything else to standard error. */
export class TurnPrinter {
  private said = '';
  private atLineStart = true;

  show(progress: Progress): void {
    if (progress.type === 'text') return this.say(progress.text);
    this.endLine();
    const title = progress.title.replace(/\s+/g, ' ').slice(0, 100);
    if (progress.status !== 'running') this.remark('dim', `  ${progress.status === 'done' ? '✓' : '✗'} ${title}`);
  }

  /** Returns whether the turn succeeded. */
  end({ reply, error, notes, sentFiles = [] }: z.infer<typeof EndedTurn>): boolean {
    const answer = reply.slice(0, reply.length - notes.join('\n').length).trim();
    if (!this.said.includes(answer)) {
      this.endLine();
      this.say(answer);
    }
    this.endLine();
    if (error) this.remark('red', `${error.message} (${error.code})`);
    for (const note of notes) this.remark('dim', note);
    for (const name of sentFiles) this.remark('dim', `Sent: ${name}`);
    return !error;
  }

  private say(text: string): void {
    this.said += text;
    this.atLineStart = text ? text.endsWith('\n') : this.atLineStart;
    process.stdout.write(printable(text));
  }

  private endLine(): void {
    if (!this.atLineStart) this.say('\n');
  }

  private remark(style: 'dim' | 'red', line: string): void {
    process.stderr.write(`${styleText(style, printable(line), { stream: process.stderr })}\n`);
  }
}
