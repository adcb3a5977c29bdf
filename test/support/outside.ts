import { repeatOutput, shell, type Step } from '../stand-ins/model/scripted-model.js';
import { type Certificate, makeCertificate, OUTSIDE } from '../stand-ins/outside/site.js';
import type { Client } from './client.js';
import type { Company } from './company.js';
import type { Sandbox } from './installation.js';
import { until } from './waiting.js';
import { useWorld } from './world.js';

/** A world whose operator has opened {@link OUTSIDE}, and which trusts the certificate of the sites there. */
export function useOpenWorld(sandbox: Sandbox, env: NodeJS.ProcessEnv = {}) {
  const tls = {} as { certificate: Certificate };
  const world = useWorld(sandbox, (folder) => {
    const { certificate } = Object.assign(tls, { certificate: makeCertificate(folder) });
    return { WORKMATE_PRIVATE_HOSTS: `127.0.0.1, ${OUTSIDE}`, NODE_EXTRA_CA_CERTS: certificate.file, ...env };
  });
  const call = (client: Client, bot: string, step: Step, fields?: object) =>
    client.ask(bot, world.script(step, repeatOutput), fields);
  /** Resolves with the turn once it has ended or waits. Its reply is all that the command printed. */
  const run = (client: Client, bot: string, command: string, fields?: object) =>
    call(client, bot, shell(`cd "$(mktemp -d)"; (${command}) 2>&1; true`), fields);
  return { world, tls, call, run };
}

/** Answers the turn's open approval. Resolves with it, and with the turn once that has ended or waits again. */
export async function answer(client: Client, turnId: string, decision: string) {
  const { id } = await until('an approval', async () =>
    (await client.approvals()).find((each) => each.turnId === turnId),
  );
  const approval = await client.post(`/approvals/${id}`, { decision });
  return { approval, turn: await client.outcome(turnId) };
}

/** Oldest first. */
export async function connectionsOf(company: Company, turnId: string) {
  return (await company.get(`/connections?turnId=${turnId}&limit=1000`)).items.reverse();
}

export async function verdictsOf(company: Company, turnId: string): Promise<string[]> {
  return (await connectionsOf(company, turnId)).map(({ outcome, reason }) => `${outcome} ${reason}`);
}

/** Oldest first. */
export async function trailOf(company: Company, action: RegExp) {
  const { items } = await company.get('/audit-trail?limit=1000');
  return items.filter((entry) => action.test(entry.action)).reverse();
}
