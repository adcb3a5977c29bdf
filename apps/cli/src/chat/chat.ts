import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline/promises';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import { Progress } from '#libs/turn-view';
import { call, type Login, send, Unreachable } from '../client.js';
import { currentLogin } from '../login.js';
import { EndedTurn, TurnPrinter } from './turn-printer.js';

const RECONNECTS = 60;

const Receipt = z.object({ turnId: z.string().optional(), reply: z.string().default('') });

/** Resolves with false if the one message that was given failed. */
export async function chat(bot: string, room: string, message: string): Promise<boolean> {
  const login = currentLogin();
  if (message || !process.stdin.isTTY) return ask(login, bot, room, message || (await readAll(process.stdin)));

  const { name } = await call(login, `/bots/${encodeURIComponent(bot)}`, z.object({ name: z.string() }));
  console.log(`Talking to ${name}. Ctrl-D leaves.`);
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: '\n> ' });
  let isOpen = true;
  terminal.once('close', () => (isOpen = false)).on('SIGINT', () => process.exit(130));
  terminal.prompt();
  for await (const line of terminal) {
    if (line.trim()) await ask(login, bot, room, line).catch((error: Error) => console.error(error.message));
    if (isOpen) terminal.prompt();
  }
  console.log();
  return true;
}

export async function ask(login: Login, bot: string, room: string, text: string): Promise<boolean> {
  const { turnId, reply } = await call(login, `/bots/${encodeURIComponent(bot)}/messages`, Receipt, {
    room,
    text,
    id: randomUUID(),
  });
  const printer = new TurnPrinter();
  if (!turnId) return printer.end({ reply, notes: [] });
  let lastEventId = '0';
  // The turn goes on without us, so a server that restarts is waited for.
  for (let failures = 0; failures < RECONNECTS; failures++) {
    try {
      const { body } = await send(login, `/turns/${turnId}/stream`, { headers: { 'last-event-id': lastEventId } });
      failures = 0;
      for await (const { event, id, data } of body
        ?.pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream()) ?? []) {
        if (event === 'turn') return printer.end(EndedTurn.parse(JSON.parse(data)));
        // A newer server may report kinds of progress that this terminal does not know.
        const progress = Progress.safeParse(JSON.parse(data)).data;
        if (progress) printer.show(progress);
        lastEventId = id ?? lastEventId;
      }
    } catch (error) {
      // fetch reports a connection that breaks in mid-stream as a TypeError.
      if (!(error instanceof Unreachable || error instanceof TypeError)) throw error;
    }
    await sleep(1000);
  }
  throw new Error(`The connection to ${login.url} was lost. The answer will be at /api/v1/turns/${turnId}.`);
}
