import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatEvent, patiently, PlatformError, type Take } from '#libs/conversations';
import { CALL_TIMEOUT_MS } from '../wire.js';
import type { EventReader } from './events.js';
import type { Listener } from './gateway.js';

const PAUSES_MS = [500, 2000, 8000];

/** Discord delivers nothing twice, so what could not be stored is offered again here. */
async function insist(take: Take, event: ChatEvent): Promise<unknown> {
  for (const pauseMs of PAUSES_MS) {
    try {
      return await take(event);
    } catch (error) {
      // Its author could not be looked up, and it waits in the history.
      if (error instanceof PlatformError) return undefined;
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
  return take(event);
}

/** Events are read in turn, so that a look-up changes no order. A click cannot wait for that. */
export function listenerFor(
  reader: EventReader,
  take: Take,
  onInteraction: (event: unknown) => Promise<void>,
): Listener {
  let line: Promise<unknown> = Promise.resolve();
  return async (dispatch) => {
    if (dispatch.t === 'INTERACTION_CREATE') return onInteraction(dispatch.d);
    const events = line.then(() => patiently(() => reader.read(dispatch), AbortSignal.timeout(CALL_TIMEOUT_MS)));
    line = events.catch(() => undefined);
    for (const event of await events) await insist(take, event);
  };
}
