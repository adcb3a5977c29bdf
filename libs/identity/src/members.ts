import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import { v7 as newId } from 'uuid';
import { findPage, isUniqueViolation, notFound, type Page, type PageRequest, Refusal } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { issueCredential } from './credentials.js';
import { Member, type Role } from './member.entity.js';

export interface NewMember {
  email: string;
  name?: string | undefined;
  role: Role;
}

export interface Invitation {
  member: Member;
  code: string;
}

async function addMember(tx: TenantTx, { email, name, role }: NewMember): Promise<Invitation> {
  const member: Member = { id: newId(), email, name: name ?? email.replace(/@.*/, ''), role, status: 'invited' };
  await tx.manager.insert(Member, member).catch((error: unknown) => {
    throw isUniqueViolation(error) ? new Refusal('conflict', 'email_taken', `${email} is a member already.`) : error;
  });
  return invite(tx, member);
}

async function invite(tx: TenantTx, member: Member): Promise<Invitation> {
  return { member, code: (await issueCredential(tx, member.id, 'invitation', 'Invitation')).secret };
}

export async function addFirstOwner(tx: TenantTx, email: string): Promise<Invitation & { setupToken: string }> {
  const invitation = await addMember(tx, { email, role: 'owner' });
  const { secret } = await issueCredential(tx, invitation.member.id, 'setup_token', 'Set-up by the operator');
  return { ...invitation, setupToken: secret };
}

export async function requireMembers(tx: TenantTx, ids: string[]): Promise<void> {
  const found = ids.length > 0 ? await tx.manager.findBy(Member, { id: In(ids) }) : [];
  const unknown = ids.find((id) => !found.some((member) => member.id === id));
  if (unknown) throw new Refusal('not_found', 'member_not_found', `There is no member with the id ${unknown}.`);
}

export async function memberById(tx: TenantTx, id: string): Promise<Member> {
  const member = await tx.manager.findOneBy(Member, { id });
  if (!member) throw notFound('member');
  return member;
}

/** The row stays, as bills name it. Someone who is still a member keeps their name. */
export async function eraseName(tx: TenantTx, id: string, name: string): Promise<void> {
  await tx.manager.update(Member, { id, status: 'removed' }, { name, email: null });
}

@Injectable()
export class Members {
  constructor(private readonly db: TenantDb) {}

  add(actor: Actor, fields: NewMember): Promise<Invitation> {
    actor.require('create', 'Member', { role: fields.role });
    return this.db.run(actor.tenantId, (tx) => addMember(tx, fields));
  }

  list(actor: Actor, page: PageRequest): Promise<Page<Member>> {
    const seesOthers = actor.can('read', 'Member', { role: 'member' });
    return seesOthers
      ? this.db.run(actor.tenantId, (tx) => findPage(tx.manager, Member, page, [{ status: Not('removed') }]))
      : Promise.resolve({ items: [actor.member], next: null });
  }

  /** Only for someone who has not yet arrived: a new invitation for anyone else would be a way into their direct chats. */
  inviteAgain(actor: Actor, id: string): Promise<Invitation> {
    return this.db.run(actor.tenantId, async (tx) => {
      const member = await this.changeable(tx, actor, id);
      // A first owner may be at work with the set-up token, without having accepted.
      const isAtWork =
        id !== actor.member.id && (await tx.manager.existsBy(Credential, { memberId: id, kind: Not('invitation') }));
      if (member.status !== 'invited' || isAtWork)
        throw new Refusal('conflict', 'already_joined', `${member.name} has joined already.`);
      await tx.manager.delete(Credential, { memberId: id, kind: 'invitation' });
      return invite(tx, member);
    });
  }

  update(actor: Actor, id: string, changes: Partial<Pick<Member, 'name' | 'role' | 'status'>>): Promise<Member> {
    return this.db.run(actor.tenantId, async (tx) => {
      // Two owners who demote each other at once must not both succeed.
      await tx.rows(`select pg_advisory_xact_lock(hashtextextended('members of ' || $1, 0))`, [tx.tenantId]);
      const member = await this.changeable(tx, actor, id);
      const { role } = member;
      actor.require('update', 'Member', Object.assign(member, changes));
      await tx.manager.update(Member, id, member);
      if (member.status === 'removed') await tx.manager.delete(Credential, { memberId: id });
      // Whoever made the invitation still has its link, and may not be allowed the new role.
      else if (member.role !== role) await tx.manager.delete(Credential, { memberId: id, kind: 'invitation' });
      const owners = await tx.rows(
        `select from member m join credential c on c.member_id = m.id where m.role = 'owner' and c.kind <> 'invitation'`,
      );
      if (owners.length === 0)
        throw new Refusal(
          'conflict',
          'last_owner',
          'A company needs an owner who has joined. Make someone else an owner first.',
        );
      return member;
    });
  }

  private async changeable(tx: TenantTx, actor: Actor, id: string): Promise<Member> {
    const member = await tx.manager.findOneBy(Member, { id, status: Not('removed') });
    if (!member) throw notFound('member');
    actor.require('update', 'Member', member);
    return member;
  }
}
