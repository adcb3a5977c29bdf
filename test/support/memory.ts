import { json } from '../stand-ins/model/utility.js';
import type { Client } from './client.js';
import type { Company } from './company.js';
import { until } from './waiting.js';

/** A reviewer that adds each sentence which begins with "Fact", to the scope that follows that word if one does. */
export function notingFacts({ messages }) {
  const facts = messages.flatMap(({ text }) => Array.from(text.matchAll(/Fact(?: (\w+))?: ([^.]*\.)/g)));
  return json({ changes: facts.map(([, scope, quote]) => ({ action: 'add', scope, text: quote, quote })) });
}

/** Resolves once nothing is left to review, renew or erase. */
export function untilTidy(company: Company) {
  const sql = `select from chore where tenant_id = $1 and due_at < now() + interval '1 minute'
    union all select from turn where tenant_id = $1 and ended_at is null`;
  return until('the chores', async () => (await company.sql(sql, [company.id])).length === 0);
}

export async function entriesOf(client: Client, bot: string, query = '') {
  return (await client.get(`/bots/${bot}/memory?${query}`)).items;
}

export const lines = (entries): string[] => entries.map(({ scope, text }) => `${scope}: ${text}`);
