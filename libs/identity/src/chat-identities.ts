import { v7 as newId } from 'uuid';
import { displayName, shorten } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { Credential } from './credential.entity.js';
import { Member, MEMBER_COLUMNS } from './member.entity.js';
import { hasOwner, lockMembers } from './members.js';
import { noteTimeZone } from './time-zones.js';

const NAMELESS = 'Someone';

/** Someone as a chat platform describes them. */
export interface Person {
  /** Every id that the platform has for them, each unique within the company. */
  keys: string[];
  /** Missing where the platform would not tell. */
  name?: string | undefined;
  isOutsider: boolean;
  timeZone?: string | undefined;
  /** The platform would not say, so what it said before counts for more. */
  isGuess?: boolean;
}

export interface ChatIdentity {
  member: Member | null;
  isOutsider: boolean;
  /** The platform should be asked about them again. */
  isStale: boolean;
  /** When the platform reported that they had left the company. */
  leftAt: Date | null;
}

export async function findChatIdentity(tx: TenantTx, keys: string[]): Promise<ChatIdentity | undefined> {
  const rows = await tx.rows<Omit<ChatIdentity, 'member'> & (Member | { id: null })>(
    `select is_outsider as "isOutsider", left_at as "leftAt", ask_again_at < now() as "isStale", ${MEMBER_COLUMNS}
     from chat_identity left join member m on id = member_id where key = any($1)`,
    [keys],
  );
  const row = rows.find(({ id }) => id) ?? rows[0];
  if (!row) return undefined;
  const { isOutsider, leftAt, isStale, ...member } = row;
  return { member: member.id ? member : null, isOutsider, leftAt, isStale: isStale || rows.length < keys.length };
}

/**
 * Makes a colleague a member, and an outsider a guest if `admitsOutsiders`. Someone who had left and has written since,
 * at `heardAt`, starts anew; someone whom an admin removed stays removed.
 */
export async function notePerson(
  tx: TenantTx,
  person: Person,
  { admitsOutsiders, heardAt }: { admitsOutsiders: boolean; heardAt: Date },
): Promise<ChatIdentity> {
  const { keys, name: given } = person;
  await lockMembers(tx);
  const known = await findChatIdentity(tx, keys);
  if (known?.leftAt && known.leftAt >= heardAt) return known;

  const { isOutsider } = person.isGuess && known ? known : person;
  const name = displayName.safeParse(shorten(given ?? '', 200)).data;
  let member = known?.leftAt ? null : (known?.member ?? null);
  if (member?.email === null) {
    const role = member.role === 'guest' && known?.isOutsider && !isOutsider ? 'member' : member.role;
    member = Object.assign(member, { role, name: member.name === NAMELESS ? (name ?? NAMELESS) : member.name });
    await tx.manager.update(Member, member.id, { role, name: member.name });
  } else if (!member && (!isOutsider || admitsOutsiders)) {
    const role = isOutsider ? 'guest' : 'member';
    member = { id: newId(), email: null, name: name ?? NAMELESS, role, status: 'active', readsDirectChats: false };
    await tx.manager.insert(Member, member);
  }
  await tx.rows(
    `insert into chat_identity (key, member_id, is_outsider, ask_again_at)
     select key, $2, $3, now() + $4::interval
     from (select unnest($1::text[]) as key union select key from chat_identity where member_id = $5) as keys
     on conflict (tenant_id, key) do update
       set member_id = $2, is_outsider = $3, ask_again_at = excluded.ask_again_at, left_at = null`,
    [keys, member?.id ?? null, isOutsider, name ? '1 day' : '10 minutes', known?.member?.id ?? null],
  );
  if (member) await noteTimeZone(tx, member.id, person.timeZone);
  return { member, isOutsider, isStale: false, leftAt: null };
}

/** Who a member is on chat platforms, for what those decide by. */
export async function readerOf(tx: TenantTx, memberId: string): Promise<Pick<Person, 'keys' | 'isOutsider'>> {
  const sql = 'select key, is_outsider as "isOutsider" from chat_identity where member_id = $1 and left_at is null';
  const rows = await tx.rows<{ key: string; isOutsider: boolean }>(sql, [memberId]);
  return { keys: rows.map(({ key }) => key), isOutsider: rows.some(({ isOutsider }) => isOutsider) };
}

/** While one look-up is under way, further messages start no other. */
export async function postponeLookUp(tx: TenantTx, keys: string[]): Promise<void> {
  await tx.rows(
    `update chat_identity set ask_again_at = now() + interval '10 minutes'
     where key in (select key from chat_identity where key = any($1) for no key update skip locked)`,
    [keys],
  );
}

/** Leaving the company ends a person's membership and tokens. Its last owner only loses the chat, as nobody could follow them. */
export async function noteDeparture(tx: TenantTx, keys: string[], at: Date): Promise<void> {
  await lockMembers(tx);
  const { member } = (await findChatIdentity(tx, keys)) ?? {};
  if (!member || member.status === 'removed') return;
  await tx.rows('update chat_identity set left_at = $2 where member_id = $1', [member.id, at]);
  if (member.role === 'owner' && !(await hasOwner(tx, member.id))) {
    await tx.rows('update chat_identity set member_id = null where member_id = $1', [member.id]);
    return;
  }
  await tx.manager.update(Member, member.id, { status: 'removed' });
  await tx.manager.delete(Credential, { memberId: member.id });
}
