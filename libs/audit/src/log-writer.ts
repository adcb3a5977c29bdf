import { CHANGES } from '#libs/foundation';
import { type Mask, maskEventStream } from '#libs/masking';
import type { TenantDb, TenantTx } from '#libs/tenancy';
import type { EventData, EventType, LoggedEvent, LogScope, NewEvent } from './events.js';
import { cappedPayload, type Payload, wholePayload } from './payloads.js';
import { RequestParts } from './request-parts.js';

const FLUSH_AFTER_MS = 100;
const REPORTED_BY_AGENT: ReadonlySet<EventType> = new Set(['agent_update', 'answered', 'agent_exited']);
const KEPT_WHOLE: ReadonlySet<EventType> = new Set([
  'desk_ready',
  'agent_started',
  'prompt',
  'answered',
  'model_request',
  'model_response',
  'question_asked',
  'replayed',
]);

interface Pending {
  type: EventType;
  data: EventData;
  at: Date;
  payload: Payload | undefined;
  chains: Payload[];
}

/** Writes one turn's log, in order and in batches. An event whose payload held a known secret has `masked` in its data. */
export class LogWriter {
  /** Hears of each event as it is added, before it is stored. */
  onEvent: (event: Omit<LoggedEvent, 'id' | 'source'>) => void = () => undefined;
  private pending: Pending[] = [];
  /** The hashes of the chains that this writer has committed. */
  private readonly chained = new Set<string>();
  private readonly requests: RequestParts;
  private last: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  /** `guard` opens every transaction, and throws once this writer has lost the right to write. */
  constructor(
    private readonly db: TenantDb,
    private readonly scope: LogScope,
    private readonly guard: (tx: TenantTx) => Promise<void>,
    readonly mask: Mask,
  ) {
    this.requests = new RequestParts(mask);
  }

  /** Masks before it cuts, as half a secret would not be recognised. */
  add({ type, data = {}, payload: given }: NewEvent): void {
    const isResponse = type === 'model_response' && typeof given === 'string';
    const payload = isResponse ? maskEventStream(this.mask, given) : this.mask.value(given);
    this.append({ type, data: payload === given ? data : { ...data, masked: true }, payload });
  }

  /** Only within a {@link write}, with which it stands or falls. */
  addModelRequest(data: EventData, sent: Record<string, unknown>): void {
    const { rest, lists, chains, maskedSha256 } = this.requests.of(sent);
    const masking = maskedSha256 !== undefined && { masked: true, maskedSha256 };
    this.append({ type: 'model_request', data: { ...data, ...masking, lists }, payload: rest }, chains);
  }

  /** Runs `work` and stores the events added so far, those that `work` adds included, in one guarded transaction. */
  write<Result>(work: (tx: TenantTx) => Result | Promise<Result>): Promise<Result> {
    const written = this.last.then(async () => {
      let count = 0;
      const result = await this.db.run(this.scope.tenantId, async (tx) => {
        await this.guard(tx);
        const value = await work(tx);
        clearTimeout(this.timer);
        this.timer = undefined;
        count = this.pending.length;
        if (count > 0) await this.store(tx, this.pending.slice(0, count));
        return value;
      });
      for (const { chains } of this.pending.splice(0, count)) for (const { hash } of chains) this.chained.add(hash);
      return result;
    });
    this.last = written.catch(() => {
      // Its reservation has failed too, so the call will not be made.
      this.pending = this.pending.filter(({ type }) => type !== 'model_request');
    });
    return written;
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private append({ type, data = {}, payload }: NewEvent, chains: Payload[] = []): void {
    if (this.closed) return;
    const stored =
      payload === undefined ? undefined : KEPT_WHOLE.has(type) ? wholePayload(payload) : cappedPayload(payload);
    const at = new Date();
    this.pending.push({ type, data, at, payload: stored, chains });
    this.onEvent({ type, data, at, payload });
    // A batch that fails here stays pending, and the next write that is awaited reports the error.
    this.timer ??= setTimeout(() => void this.write(() => Promise.resolve()).catch(() => undefined), FLUSH_AFTER_MS);
  }

  private async store(tx: TenantTx, events: Pending[]): Promise<void> {
    const payloads = [
      ...events.flatMap(({ payload }) => payload ?? []),
      ...(await this.notYetStored(
        tx,
        events.flatMap(({ chains }) => chains),
      )),
    ];
    const rows = events.map(({ type, data, at, payload }) => ({
      type,
      source: REPORTED_BY_AGENT.has(type) ? 'agent' : 'workmate',
      data,
      payloadHash: payload?.hash,
      at,
    }));
    const storing = tx.rows(
      `with payloads as (
         insert into payload (conversation_id, hash, previous_hash, body)
         select $1, hash, "previousHash", body from json_to_recordset($3) as p (hash text, "previousHash" text, body text)
         on conflict do nothing
       ), events as (
         insert into event (turn_id, type, source, data, payload_hash, at)
         select $2::uuid, type, source, data, "payloadHash", at
         from json_to_recordset($4) as e (type text, source text, data jsonb, "payloadHash" text, at timestamptz)
       )
       select pg_notify('${CHANGES}', 'log ' || $2::uuid)`,
      [this.scope.conversationId, this.scope.turnId, JSON.stringify(payloads), JSON.stringify(rows)],
    );
    tx.withCommit(storing);
  }

  /** Only a turn's first request has to ask: what a later one adds is new. */
  private async notYetStored(tx: TenantTx, payloads: Payload[]): Promise<Payload[]> {
    if (payloads.length === 0 || this.chained.size > 0) return payloads.filter(({ hash }) => !this.chained.has(hash));
    // As a value, the subquery is looked up by key. As a join, it can read all that the conversation has ever stored.
    const rows = await tx.rows<{ wanted: string }>(
      `select wanted from unnest($2::text[]) as wanted
       where (select true from payload where conversation_id = $1 and hash = wanted) is null`,
      [this.scope.conversationId, payloads.map(({ hash }) => hash)],
    );
    const missing = new Set(rows.map(({ wanted }) => wanted));
    return payloads.filter(({ hash }) => missing.has(hash));
  }
}
