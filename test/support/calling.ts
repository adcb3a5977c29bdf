import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';

/** Before the start of the installation in `folder`, which then has the runtime `calling`. */
export function installCallingAgent(folder: string) {
  cpSync(fromRoot('test/stand-ins/calling-agent'), join(folder, 'data/runtimes/calling'), { recursive: true });
}

export const CALLING_BOT = { runtime: 'calling', remembers: false };

/** A message that gives the calling agent one of the jobs in `calls.mjs`. */
export const order = (job: 'calls' | 'firstTokens', fields: object) =>
  `order-${Buffer.from(JSON.stringify({ job, ...fields })).toString('hex')}`;
