import { type Reply, say, type ScriptedModel, type SeenRequest, use } from '../stand-ins/model/scripted-model.js';
import type { Company } from './company.js';
import { until } from './waiting.js';

/** What a bot does in one turn, given the request. `outputs` are those of its tool calls so far. */
export type Part = (request: string, seen: SeenRequest & { outputs: string[] }) => (Reply | (() => Promise<Reply>))[];

export const SILENCE = say('NO_REPLY');
export const delegate = (bot: string, task: string) => use('workmate_delegate', { bot, task });
export const isResult = ({ prompt }: SeenRequest) => prompt.includes('what came of a task that you delegated');

const casts = new Map<string, Record<string, Part>>();

/** Scripts a company's bots by their names, as a script's word would travel with a delegation. What is returned can be changed. */
export function cast(model: ScriptedModel, { key }: Company, parts: Record<string, Part>) {
  casts.set(key, parts);
  model.fallback = (seen) => {
    const { messages } = JSON.parse(seen.raw);
    const outputs = messages
      .slice(messages.findLastIndex(({ role }) => role === 'user'))
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => content);
    const part = casts.get(seen.key)?.[/<wm-role name=\\"(.*?)\\"/.exec(seen.raw)?.[1] ?? ''];
    const step =
      part?.(seen.prompt.slice(seen.prompt.lastIndexOf('<wm-request>')), { ...seen, outputs })[outputs.length] ??
      say('Hello.');
    return typeof step === 'function' ? step() : step;
  };
  return parts;
}

export async function hire(company: Company, names: string[], fields: object = {}) {
  for (const name of names) await company.lightBot({ slug: name.toLowerCase(), name, remembers: false, ...fields });
}

/** Resolves with the company's turns once none is open, due or about to follow. */
export async function atRest(company: Company) {
  const busy = `select from turn where tenant_id = $1 and ended_at is null union all select from follow_up where tenant_id = $1
    union all select from schedule where tenant_id = $1 and due_at < now()
    union all select from goal where tenant_id = $1 and least(due_at, tell_at) < now()
    union all select from delivery where tenant_id = $1 and status = 'pending'`;
  await until('the team to rest', async () => (await company.sql(busy, [company.id])).length === 0, 240_000);
  const sql = `select t.id, slug as bot, status, coalesce(terms->'cause'->>'kind', 'person') as cause
    from turn t join bot b on b.id = bot_id where t.tenant_id = $1 order by position`;
  return company.sql(sql, [company.id]);
}

/** Moves the clock on for a company's schedules and goals, by bringing their times forward. */
export async function letTimePass(company: Company, interval: string) {
  for (const table of ['schedule', 'goal'])
    await company.sql(`update ${table} set due_at = due_at - $2::interval where tenant_id = $1`, [
      company.id,
      interval,
    ]);
  return atRest(company);
}

/** What Workmate itself has said in any of the company's rooms. */
export async function notesOf(company: Company): Promise<string[]> {
  const sql = `select text from message where tenant_id = $1 and kind = 'answer' order by position`;
  return (await company.sql(sql, [company.id])).map(({ text }) => text);
}
