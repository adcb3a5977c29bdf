import { randomUUID } from 'node:crypto';
import type { Interface } from 'node:readline';
import { z } from 'zod';
import { memoryCard, Remembered } from '#libs/turn-view';
import { call, type Login, send } from '../client.js';
import { answerText, cardLines, styled } from './card-lines.js';
import { follow } from './follow.js';
import type { Output } from './output.js';
import { TurnPrinter } from './turn-printer.js';

const REVIEW_SECONDS = 120;

const Receipt = z.object({ turnId: z.string().optional(), reply: z.string().default('') });

/** One room in the terminal. A message leaves as soon as it is typed, and turns are drawn one after another. */
export class Talk {
  hasFailed = false;
  /** The one that is being drawn, and those behind it. */
  private readonly turnIds: string[] = [];
  private sent: Promise<unknown> = Promise.resolve();
  private drawn: Promise<unknown> = Promise.resolve();
  private readonly left = new AbortController();
  private howToAnswer: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly bot: string,
    private readonly room: string,
    private readonly output: Output,
  ) {
    this.howToAnswer = `Answer from another terminal, as in: workmate chat ${bot} --room ${JSON.stringify(room)} /allow`;
  }

  /** Sends each line that is typed. Ctrl-C stops the turn, and leaves if there is none or it is pressed again. */
  listenTo(input: Interface): void {
    this.howToAnswer = undefined;
    let stopping: string | undefined;
    input.on('line', (line) => {
      if (line.trim()) this.sent = this.sent.then(() => this.say(line)).catch((error: Error) => this.complain(error));
    });
    input.on('SIGINT', () => {
      const [turnId] = this.turnIds;
      if (turnId === undefined || turnId === stopping) {
        input.close();
        process.exit(130);
      }
      stopping = turnId;
      send(this.login, `/turns/${turnId}/stop`, { method: 'POST' }).catch((error: Error) => this.complain(error));
    });
  }

  async say(text: string): Promise<void> {
    const { login, output } = this;
    const message = { room: this.room, text, id: randomUUID() };
    const { turnId, reply } = await call(login, `/bots/${encodeURIComponent(this.bot)}/messages`, Receipt, message);
    if (!turnId) {
      output.remark([]);
      return output.say(reply && `${answerText(reply)}\n`);
    }
    if (this.turnIds.length > 0)
      output.remark([styled('dim', 'Queued: it is next when the work ahead of it is done.')]);
    if (this.turnIds.includes(turnId)) return;
    this.turnIds.push(turnId);
    this.drawn = this.drawn
      .then(async () => {
        const printer = new TurnPrinter(output, turnId, this.howToAnswer);
        if (!(await follow(login, turnId, printer))) this.hasFailed = true;
        if (!this.howToAnswer) this.noteMemory(turnId, printer.language);
      })
      .catch((error: Error) => this.complain(error))
      .finally(() => this.turnIds.shift());
  }

  /** Resolves when all that was said has been answered. */
  async finish(): Promise<void> {
    do await this.sent.then(() => this.drawn);
    while (this.turnIds.length > 0);
    this.left.abort();
  }

  /** The review comes after the reply, and neither the next message nor leaving waits for it. */
  private noteMemory(turnId: string, language: 'en' | 'zh'): void {
    send(this.login, `/turns/${turnId}/memory?wait=${REVIEW_SECONDS}`, { signal: this.left.signal })
      .then(async (response) => {
        const { items } = z.object({ items: z.array(Remembered) }).parse(await response.json());
        const card = memoryCard(turnId, items, language);
        if (items.length > 0) this.output.remark(cardLines({ ...card, buttons: [] }));
      })
      .catch(() => undefined);
  }

  private complain({ message }: Error): void {
    this.hasFailed = true;
    this.output.remark([styled('red', message)]);
  }
}
