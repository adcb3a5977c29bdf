import { v7 as newId } from 'uuid';
import { storableJson, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { DEFAULT_LIMITS, type Entry, type EntryState, type Limits, type Owners, type Write } from './entry.js';

/** Who makes a change. */
export interface Maker {
  madeBy: 'review' | 'agent' | 'hand' | 'recall';
  memberId?: string | null;
  turnId?: string | null;
}

export interface Change
  extends EntryState, Required<Maker>, Pick<Write, 'action' | 'reason'>, Pick<Entry, 'number' | 'scope' | 'version'> {
  entryId: string;
  memberName: string | null;
  at: Date;
}

const STATE = 'text, sources, is_pinned as "isPinned", is_live as "isLive"';

export async function limitsOf(tx: TenantTx): Promise<Limits> {
  const [row] = await tx.rows<{ settings: Partial<Limits> }>('select settings from ledger');
  return { ...DEFAULT_LIMITS, ...row?.settings };
}

/** Before every change, and before reading what it depends on. */
export async function lockLedger(tx: TenantTx, settings: Partial<Limits> = {}): Promise<Limits> {
  const [row] = await tx.rows<{ settings: Partial<Limits> }>(
    `insert into ledger (settings) values ($1) on conflict (tenant_id) do update set settings = ledger.settings || $1 returning settings`,
    [JSON.stringify(settings)],
  );
  return { ...DEFAULT_LIMITS, ...row?.settings };
}

/** `condition` is constant SQL over `entry`. */
export function selectEntries(tx: TenantTx, condition: string, values: unknown[]): Promise<Entry[]> {
  return tx.rows<Entry>(
    `select id, number, scope, owner, version, ${STATE} from entry where ${condition} order by number`,
    values,
  );
}

/** No two scopes can have the same owner. */
export function entriesOf(tx: TenantTx, owners: Owners, isLive = true): Promise<Entry[]> {
  return selectEntries(tx, 'owner = any($1) and is_live = $2', [Object.values(owners), isLive]);
}

function selectChanges(tx: TenantTx, condition: string, value: unknown): Promise<Change[]> {
  return tx.rows<Change>(
    `select entry_id as "entryId", number, scope, version, ${STATE}, action, reason, made_by as "madeBy", member_id as "memberId",
       (select name from member where id = member_id) as "memberName", turn_id as "turnId", at
     from entry_change join (select id as entry_id, number, scope from entry) e using (entry_id) where ${condition} order by number, version`,
    [value],
  );
}

export const changesOfEntries = (tx: TenantTx, ids: string[]): Promise<Change[]> =>
  selectChanges(tx, 'entry_id = any($1)', ids);
export const changesOfTurn = (tx: TenantTx, turnId: string): Promise<Change[]> =>
  selectChanges(tx, 'turn_id = $1', turnId);

/** The ledger is locked. */
export async function write(tx: TenantTx, change: Write, { madeBy, memberId, turnId }: Maker): Promise<Entry> {
  const { action, scope, owner, entry, text, sources, isPinned, isLive, reason } = change;
  const [written] = await tx.rows<Entry>(
    `with counted as (
       update ledger set last_number = last_number + 1 where $2::int is null returning last_number
     ), written as (
       insert into entry (id, number, scope, owner, version, text, sources, is_pinned, is_live)
       values ($1, coalesce($2, (select last_number from counted)), $3, $4, 1, $5, $6, $7, $8)
       on conflict (tenant_id, id) do update set version = entry.version + 1, text = $5, sources = $6, is_pinned = $7, is_live = $8
       returning *
     ), kept as (
       insert into entry_change (entry_id, version, text, sources, is_pinned, is_live, action, reason, made_by, member_id, turn_id)
       select id, version, text, sources, is_pinned, is_live, $9, $10, $11, $12, $13 from written
     ) select id, number, scope, owner, version, ${STATE} from written`,
    [
      entry?.id ?? newId(),
      entry?.number,
      scope,
      owner,
      storableText(text),
      storableJson(sources),
      isPinned,
      isLive,
      action,
      storableText(reason),
      madeBy,
      memberId,
      turnId,
    ],
  );
  if (!written) throw new Error('An entry was not stored.');
  return written;
}

/** A message has been edited or recalled. What rested on words that it no longer holds loses that source, or is dropped. */
export async function retract(tx: TenantTx, messageId: string, text: string): Promise<void> {
  await lockLedger(tx);
  for (const entry of await selectEntries(tx, 'is_live and sources @> $1', [JSON.stringify([{ messageId }])])) {
    const holds = (source: Entry['sources'][number]): boolean =>
      source.messageId !== messageId || text.includes(source.quote);
    if (entry.sources.every(holds)) continue;
    // Its text goes by its newest source, so without that it is no longer what anyone said.
    const isLive = entry.sources.slice(-1).every(holds);
    const sources = isLive ? entry.sources.filter(holds) : entry.sources;
    const reason = `Its source was ${text ? 'edited' : 'recalled'}`;
    await write(
      tx,
      { ...entry, entry, action: isLive ? 'edit' : 'drop', sources, isLive, reason },
      { madeBy: 'recall' },
    );
  }
}
