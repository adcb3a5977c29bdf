import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { Progress } from '#libs/turn-view';
import { type Login, send, Unreachable } from '../client.js';
import { EndedTurn, RoomView, type TurnPrinter } from './turn-printer.js';

const RECONNECTS = 60;
const CLOCK_MS = 1000;

/** Draws a turn until it ends, and resolves with whether it succeeded. */
export async function follow(login: Login, turnId: string, printer: TurnPrinter): Promise<boolean> {
  const clock = setInterval(() => printer.redraw(), CLOCK_MS);
  let lastEventId = '0';
  try {
    // The turn goes on without us, so a server that restarts is waited for.
    for (let failures = 0; failures < RECONNECTS; failures++) {
      try {
        const { body } = await send(login, `/turns/${turnId}/stream?view=true`, {
          headers: { 'last-event-id': lastEventId },
        });
        failures = 0;
        const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ?? [];
        for await (const { event, id, data } of events) {
          if (event === 'turn') return printer.end(EndedTurn.parse(JSON.parse(data)));
          // A newer server may report what this terminal does not know.
          const view = event === 'view' && RoomView.safeParse(JSON.parse(data)).data;
          const progress = event === 'progress' && Progress.safeParse(JSON.parse(data)).data;
          if (view) printer.see(view);
          if (progress) printer.show(progress);
          lastEventId = id ?? lastEventId;
        }
      } catch (error) {
        // fetch reports a connection that breaks in mid-stream as a TypeError.
        if (!(error instanceof Unreachable || error instanceof TypeError)) throw error;
      }
      await sleep(1000);
    }
  } finally {
    clearInterval(clock);
  }
  throw new Error(`The connection to ${login.url} was lost. The answer will be at /api/v1/turns/${turnId}.`);
}
