import { z } from 'zod';
import { type Page, pageOf, type PageRequest, sha256 } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { EventData, EventType, LoggedEvent, LogScope } from './events.js';

const EVENTS_AT_ONCE = 500;

const Lists = z.record(z.string(), z.string());
const Fields = z.record(z.string(), z.unknown());

/** What `Notifications.watch` takes to hear of a turn's new events. */
export function logTopic(turnId: string): string {
  return `log ${turnId}`;
}

/** A model request comes back as it was sent. An event whose payload was erased has none. */
export async function readLog(
  tx: TenantTx,
  { conversationId, turnId }: Omit<LogScope, 'tenantId'>,
  { after, limit }: PageRequest,
  types?: readonly EventType[],
  withoutPayloads: readonly EventType[] = [],
): Promise<Page<LoggedEvent>> {
  const rows = await tx.rows<Omit<LoggedEvent, 'payload'> & { body: string | null }>(
    `select e.id, e.type, e.source, e.at, e.data, p.body
     from event e left join payload p on p.conversation_id = $1 and p.hash = e.payload_hash and e.type <> all($6)
     where e.turn_id = $2 and e.id > $3 and ($5::text[] is null or e.type = any($5))
     order by e.id limit $4`,
    [conversationId, turnId, after ?? 0, limit + 1, types ?? null, withoutPayloads],
  );
  const page = pageOf(rows, limit);
  const items: LoggedEvent[] = [];
  for (const { body, ...event } of page.items) {
    let payload: unknown = body === null ? undefined : JSON.parse(body);
    if (event.type === 'model_request' && payload) {
      const request = Fields.parse(payload);
      let isWhole = true;
      for (const [field, hash] of Object.entries(Lists.parse(event.data.lists))) {
        const chain = await readChain(tx, conversationId, hash);
        [request[field], isWhole] = [chain, isWhole && chain.length > 0];
      }
      payload = isWhole ? request : undefined;
    }
    items.push({ ...event, payload });
  }
  return { items, next: page.next };
}

/** Every event of these types, read a page at a time. */
export async function* readWholeLog(
  tx: TenantTx,
  scope: Omit<LogScope, 'tenantId'>,
  types?: readonly EventType[],
  withoutPayloads?: readonly EventType[],
): AsyncGenerator<LoggedEvent, void, void> {
  for (let after: string | null | undefined; after !== null;) {
    const page: Page<LoggedEvent> = await readLog(tx, scope, { after, limit: EVENTS_AT_ONCE }, types, withoutPayloads);
    yield* page.items;
    after = page.next;
  }
}

/** Of the newest event whose data has these fields. Undefined where there is none, or it has been erased. */
export async function findPayload(
  tx: TenantTx,
  { conversationId, turnId }: Omit<LogScope, 'tenantId'>,
  type: EventType,
  data: EventData = {},
): Promise<unknown> {
  const [found] = await tx.rows<{ body: string | null }>(
    `select body from event e left join payload p on p.conversation_id = $1 and p.hash = e.payload_hash
     where turn_id = $2 and type = $3 and data @> $4 order by e.id desc limit 1`,
    [conversationId, turnId, type, JSON.stringify(data)],
  );
  return found?.body ? JSON.parse(found.body) : undefined;
}

/** Whether a model request, as it was rebuilt, has the hash that was taken when it was sent. */
export function isIntact({ data, payload }: LoggedEvent): boolean {
  return payload !== undefined && sha256(JSON.stringify(payload)) === (data.maskedSha256 ?? data.sha256);
}

async function readChain(tx: TenantTx, conversationId: string, lastHash: string): Promise<unknown[]> {
  const rows = await tx.rows<{ body: string }>(
    `with recursive chain as (
       select previous_hash, body, 0 as depth from payload where conversation_id = $1 and hash = $2
       union all
       select p.previous_hash, p.body, depth + 1 from chain join payload p on p.conversation_id = $1 and p.hash = chain.previous_hash
     )
     select body from chain order by depth desc`,
    [conversationId, lastHash],
  );
  return rows.map(({ body }): unknown => JSON.parse(body));
}
