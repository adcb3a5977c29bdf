import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';
import { z } from 'zod';
import { CONNECTOR_PROTOCOL } from '#libs/runner-protocol';
import { call } from '../client.js';
import { Gatekeeper } from './gatekeeper.js';
import { stayOnline } from './line.js';
import { LocalRunner } from './local-runner.js';
import { type Choice, choiceOf, type ConnectOptions } from './options.js';
import { findSaved, folderOf, requireSafePlace, save, type Saved } from './saved.js';
import { installService, removeService, TURNED_AWAY } from './service.js';
import { tryAgent } from './try-agent.js';

const Pairing = z.object({
  id: z.uuid(),
  bot: z.string().regex(/^[\w-]+$/),
  secret: z.string(),
  obstacle: z.string().optional(),
});

export async function connect(
  url: string | undefined,
  code: string | undefined,
  options: ConnectOptions,
): Promise<void> {
  const { name, service, forget, ...chosen } = options;
  if (url && !code) throw new Error('The code is missing. Copy the whole command from "Add my agent" in the console.');
  if (!code && Object.keys(chosen).length > 0)
    throw new Error('The agent and its limits are chosen once, with a code. Get a new one to change them.');
  setGlobalDispatcher(new EnvHttpProxyAgent({ proxyTunnel: true }));
  const saved = url && code ? await pair(addressOf(url), code, choiceOf(options)) : findSaved(name);
  if (forget) {
    removeService(saved.name);
    rmSync(folderOf(saved.name), { recursive: true, force: true });
    console.log(`${saved.name} is removed from this machine.`);
  } else if (service) installService(saved.name);
  else await serve(saved);
}

function addressOf(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`"${typed}" is not an address such as https://workmate.example.com.`);
  return url.origin;
}

/** The code is used last, so that it still holds after any other trouble. */
async function pair(url: string, code: string, choice: Choice): Promise<Saved> {
  requireSafePlace(choice);
  const desks = realpathSync(mkdtempSync(join(tmpdir(), 'workmate-trial-')));
  const runner = new LocalRunner(choice, desks);
  const gatekeeper = new Gatekeeper(choice, runner);
  console.log(`Trying ${gatekeeper.profile.title}.`);
  await tryAgent(choice, runner, gatekeeper).finally(async () => {
    await runner.stop();
    rmSync(desks, { recursive: true, force: true });
  });
  const { description } = choice;
  const body = { code, protocol: CONNECTOR_PROTOCOL, description };
  const { id, bot, secret, obstacle } = await call({ url }, '/connectors/pairings', Pairing, body);
  const saved = { format: 1, name: `${bot}-${id.slice(-6)}`, url, secret, ...choice } as const;
  save(saved);
  console.log(
    `Connected to the bot ${bot}, in ${choice.folder ?? 'checkouts of its workspace'}, at the tier ${description.tier} at most.`,
  );
  if (obstacle) console.log(`It is not the bot's runtime yet. ${obstacle}`);
  return saved;
}

async function serve(saved: Saved): Promise<void> {
  const runner = new LocalRunner(saved, join(realpathSync(folderOf(saved.name)), 'desks'));
  const gatekeeper = new Gatekeeper(saved, runner);
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  const onLine = (line: Duplex): void =>
    void gatekeeper.serve(line).catch((error: Error) => {
      console.error(error.message);
      line.destroy();
    });
  const lastWords = await stayOnline(saved, onLine, stop.signal);
  await runner.stop();
  if (lastWords) console.error(`workmate: ${lastWords}`);
  // A socket that is still closing would hold the process.
  process.exit(lastWords ? TURNED_AWAY : 0);
}
