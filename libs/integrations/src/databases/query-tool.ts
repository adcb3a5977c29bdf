import { z } from 'zod';
import type { Tier } from '#libs/agents';
import { type Outbound, shorten, toCsv } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import { inert } from '#libs/sessions';
import type { Borrower, Keyring } from '../keyring.js';
import { judgeQuery } from '../policy.js';
import { addressOf } from './address.js';
import { Database } from './database.js';
import { MOST_ROWS, QUERY_SECONDS, type Rows } from './session.js';

const SHOWN_ROWS = 100;
const SHOWN_CHARACTERS = 10_000;
const PREVIEW_ROWS = 5;

const Input = z.object({
  integration: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[a-z0-9-]{1,63}$/),
  sql: z.string().trim().min(1).max(50_000).describe('One query'),
});

type HandOver = Borrower['handOver'];

async function told({ columns, rows: all }: Rows, handOver: HandOver): Promise<string> {
  const rows = all.slice(0, MOST_ROWS);
  const first = (count: number): string => inert(toCsv([columns, ...rows.slice(0, count)], { continues: true }).trim());
  const whole = rows.length <= SHOWN_ROWS ? first(SHOWN_ROWS) : undefined;
  if (whole !== undefined && whole.length <= SHOWN_CHARACTERS) return `Rows: ${rows.length}\n${whole}`;
  const path = await handOver('result.csv', Buffer.from(toCsv([columns, ...rows])));
  const count = all.length > MOST_ROWS ? `more than ${MOST_ROWS}, and the rest were left out` : rows.length;
  return `Rows: ${count}\nThey are in ${path}, until this turn ends. It begins:\n${shorten(first(PREVIEW_ROWS), SHOWN_CHARACTERS / 4)}`;
}

export function queryTool(
  keyring: Keyring,
  tier: Tier,
  outbound: Outbound,
  handOver: HandOver,
): AgentTool<typeof Input> {
  return {
    name: 'query_database',
    description: `Runs one read-only query on one of this bot's databases, for up to ${QUERY_SECONDS} seconds. A large result comes as a CSV file.`,
    input: Input,
    async run({ integration: slug, sql }, signal) {
      const integration = await keyring.find(slug);
      if (integration.kind !== 'database') return keyring.turnDown(integration, `"${slug}" is not a database.`);
      const call = { name: 'query', verdict: judgeQuery(tier, integration), detail: () => sql, signal };
      const rows = await keyring.use(integration, call, ({ password = '' }, meter) => {
        const login = { ...addressOf(integration.url), user: integration.authName ?? '', password };
        return new Database(login, outbound).query(sql, signal, meter);
      });
      return told(rows, handOver);
    },
  };
}
