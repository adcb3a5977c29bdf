import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import { NIL } from 'uuid';
import { readTrail, record, type TrailEntry, type TrailFilter } from '#libs/audit';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { Member, MEMBER_COLUMNS } from './member.entity.js';

export interface MemberFilter extends PageRequest {
  /** Part of a name or an address. */
  q?: string | undefined;
  ids?: string[] | undefined;
  removed: boolean;
}

export interface WaysIn {
  hasPassword: boolean;
  hasChatIdentity: boolean;
}

export async function requireMembers(tx: TenantTx, ids: string[]): Promise<void> {
  const found = ids.length > 0 ? await tx.manager.findBy(Member, { id: In(ids) }) : [];
  const unknown = ids.find((id) => !found.some((member) => member.id === id));
  if (unknown) throw new Refusal('not_found', 'member_not_found', `There is no member with the id ${unknown}.`);
}

export async function memberById(tx: TenantTx, id: string): Promise<Member> {
  const member = await tx.findOne(Member, 'id', id);
  if (!member) throw notFound('member');
  return member;
}

export async function changeableMember(tx: TenantTx, actor: Actor, id: string): Promise<Member> {
  const member = await tx.manager.findOneBy(Member, { id, status: Not('removed') });
  if (!member) throw notFound('member');
  actor.require('update', 'Member', member);
  return member;
}

/** The row stays, as bills name it. Someone who is still a member keeps their name. */
export async function eraseName(tx: TenantTx, id: string, name: string): Promise<void> {
  await tx.rows(`update member set name = $2, email = null where $1 in (id, merged_into) and status = 'removed'`, [
    id,
    name,
  ]);
}

/** Two owners may demote each other at once, and a person's first messages may come to two bots at once. */
export function lockMembers(tx: TenantTx): Promise<unknown> {
  return tx.rows(`select pg_advisory_xact_lock(hashtextextended('members of ' || $1, 0))`, [tx.tenantId]);
}

/** One who has joined, or is at work with the set-up token. */
export async function hasOwner(tx: TenantTx, besides?: string): Promise<boolean> {
  const sql = `select from member m where role = 'owner' and id is distinct from $1
    and (status = 'active' or exists (select from credential where member_id = m.id and kind <> 'invitation'))`;
  return (await tx.rows(sql, [besides])).length > 0;
}

@Injectable()
export class Members {
  constructor(private readonly db: TenantDb) {}

  list(actor: Actor, { after, limit, q, ids, removed }: MemberFilter): Promise<Page<Member>> {
    const seesOthers = actor.can('read', 'Member', { role: 'member' });
    return this.db.run(actor.tenantId, async (tx) => {
      const rows = await tx.rows<Member>(
        `select ${MEMBER_COLUMNS} from member m
         where (status = 'removed') = $5 and merged_into is null and id > $1 and ($2::uuid[] is null or id = any($2))
           and ($3::text is null or strpos(lower(name || ' ' || coalesce(email, '')), lower($3)) > 0)
         order by id limit $4`,
        [after ?? NIL, seesOthers ? ids : [actor.member.id], q, limit + 1, removed],
      );
      return pageOf(rows, limit);
    });
  }

  async waysIn({ tenantId, member }: Actor): Promise<WaysIn> {
    const [ways] = await this.db.run(tenantId, (tx) =>
      tx.rows<WaysIn>(
        `select exists (select from credential where member_id = $1 and kind = 'password') as "hasPassword",
           exists (select from chat_identity where member_id = $1) as "hasChatIdentity"`,
        [member.id],
      ),
    );
    return { hasPassword: false, hasChatIdentity: false, ...ways };
  }

  update(actor: Actor, id: string, changes: Partial<Omit<Member, 'id' | 'email'>>): Promise<Member> {
    return this.db.run(actor.tenantId, async (tx) => {
      await lockMembers(tx);
      const member = await changeableMember(tx, actor, id);
      const { name, role, readsDirectChats } = member;
      actor.require('update', 'Member', Object.assign(member, changes));
      if (member.readsDirectChats !== readsDirectChats) requireEntrustable(actor, member);
      await tx.manager.update(Member, id, member);

      const act = { actorId: actor.member.id, memberId: id };
      if (member.name !== name) await record(tx, { ...act, action: 'member_renamed' });
      if (member.status === 'removed') {
        await tx.manager.delete(Credential, { memberId: id });
        await record(tx, { ...act, action: 'member_removed' });
      } else if (member.role !== role || member.readsDirectChats !== readsDirectChats) {
        // Whoever made the invitation still has its link, and may not be allowed the new role.
        await tx.manager.delete(Credential, { memberId: id, kind: 'invitation' });
        const data = { role: member.role, readsDirectChats: member.readsDirectChats };
        await record(tx, { ...act, action: 'member_changed', data });
      }
      if (role === 'owner' && !(await hasOwner(tx)))
        throw new Refusal(
          'conflict',
          'last_owner',
          'A company needs an owner who has joined. Make someone else an owner first.',
        );
      return member;
    });
  }

  /** The whole audit trail or, for those without that right and with `isOwn`, what it says about the actor. */
  trail(actor: Actor, page: TrailFilter, isOwn: boolean): Promise<Page<TrailEntry>> {
    const seesAll = !isOwn && actor.can('read', 'Trail', { memberId: null });
    return this.db.run(actor.tenantId, (tx) => readTrail(tx, page, seesAll ? undefined : actor.member.id));
  }
}

/** Until someone has joined, whoever invited them could be acting in their name. */
export function requireJoined({ status, name }: Member): void {
  if (status === 'invited')
    throw new Refusal('conflict', 'not_joined', `${name} has to accept their invitation first.`);
}

function requireEntrustable(actor: Actor, member: Member): void {
  actor.require('entrust', 'Member', member);
  for (const each of [actor.member, member]) requireJoined(each);
}
