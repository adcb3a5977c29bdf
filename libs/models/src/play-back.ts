import { Readable } from 'node:stream';
import { NO_TOKENS } from '#libs/billing';
import type { ModelRequest } from './model-caller.js';
import type { WireApiName } from './provider.entity.js';
import { ResponseRelay } from './response-relay.js';
import { WIRE_APIS } from './wire/wire-apis.js';

/** Answers a request with a response from the log, as that was passed on when it arrived. No provider hears of it. */
export async function playBack(api: WireApiName, recorded: string, { body, sink }: ModelRequest): Promise<void> {
  const relay = new ResponseRelay(WIRE_APIS[api], body, sink);
  const bytes = Readable.from([Buffer.from(recorded)]);
  await (recorded.trimStart().startsWith('{') ? relay.relayWhole(bytes) : relay.relayStream(bytes));
  sink.end(undefined, recorded, relay.reading.tokens ?? NO_TOKENS);
}
