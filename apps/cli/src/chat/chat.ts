import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import { call, type Login } from '../client.js';
import { currentLogin } from '../login.js';
import { PlainOutput } from './output.js';
import { hasScreen, Screen } from './screen.js';
import { Talk } from './talk.js';

/** Resolves with false if the one message that was given failed. */
export async function chat(bot: string, room: string, message: string): Promise<boolean> {
  const login = currentLogin();
  if (message || !process.stdin.isTTY) return ask(login, bot, room, message || (await readAll(process.stdin)));

  const { name } = await call(login, `/bots/${encodeURIComponent(bot)}`, z.object({ name: z.string() }));
  console.log(`Talking to ${name}. Ctrl-C stops its work, and Ctrl-D leaves.`);
  const { talk, input } = open(login, bot, room, true);
  if (input) await once(input, 'close');
  await talk.finish();
  return true;
}

async function ask(login: Login, bot: string, room: string, text: string): Promise<boolean> {
  const { talk, input } = open(login, bot, room, false);
  try {
    await talk.say(text);
    await talk.finish();
    return !talk.hasFailed;
  } finally {
    input?.close();
  }
}

/** One message whose answer goes into a pipe leaves the keyboard to the program at its other end. */
function open(
  login: Login,
  bot: string,
  room: string,
  needsKeyboard: boolean,
): { talk: Talk; input: Interface | undefined } {
  const screen = hasScreen() ? new Screen() : undefined;
  const talk = new Talk(login, bot, room, screen ?? new PlainOutput());
  const input = screen?.input ?? (needsKeyboard ? createInterface({ input: process.stdin }) : undefined);
  if (input) talk.listenTo(input);
  return { talk, input };
}
