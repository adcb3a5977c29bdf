import { Injectable } from '@nestjs/common';
import { Not } from 'typeorm';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { isUniqueViolation, Mailer, PublicUrl, Refusal } from '#libs/foundation';
import { type Tenant, TenantDb, Tenants, type TenantTx } from '#libs/tenancy';
import type { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { issueCredential } from './credentials.js';
import { invitationLetter } from './letters.js';
import type { SheetRow } from './member-sheet.js';
import { Member, type Role } from './member.entity.js';
import { changeableMember, lockMembers, memberById } from './members.js';
import { Attempts } from './sign-in/attempts.js';

export interface NewMember {
  email: string;
  name?: string | undefined;
  role: Role;
}

export interface Invitation {
  member: Member;
  code: string;
}

export interface SentInvitation extends Invitation {
  inviteUrl: string;
  mailed: boolean;
}

export type ImportedRow = SheetRow & { inviteUrl?: string };

export async function addMember(
  tx: TenantTx,
  { email, name, role }: NewMember,
  status: Member['status'],
): Promise<Member> {
  const member: Member = {
    id: newId(),
    email,
    name: name ?? email.replace(/@.*/, ''),
    role,
    status,
    readsDirectChats: false,
  };
  await tx
    .rows('insert into member (id, email, name, role, status) values ($1, $2, $3, $4, $5)', [
      member.id,
      email,
      member.name,
      role,
      status,
    ])
    .catch((error: unknown) => {
      throw isUniqueViolation(error) ? new Refusal('conflict', 'email_taken', `${email} is a member already.`) : error;
    });
  return member;
}

/** In place of any earlier one. */
async function invite(tx: TenantTx, member: Member, by?: Actor): Promise<Invitation> {
  const [, { secret }] = await Promise.all([
    tx.rows(`delete from credential where member_id = $1 and kind = 'invitation'`, [member.id]),
    issueCredential(tx, member.id, 'invitation', 'Invitation'),
    by &&
      record(tx, { action: 'member_invited', actorId: by.member.id, memberId: member.id, data: { role: member.role } }),
  ]);
  return { member, code: secret };
}

export async function addFirstOwner(tx: TenantTx, email: string): Promise<Invitation & { setupToken: string }> {
  const invitation = await invite(tx, await addMember(tx, { email, role: 'owner' }, 'invited'));
  const { secret } = await issueCredential(tx, invitation.member.id, 'setup_token', 'Set-up by the operator');
  return { ...invitation, setupToken: secret };
}

@Injectable()
export class Invitations {
  constructor(
    private readonly db: TenantDb,
    private readonly tenants: Tenants,
    private readonly mailer: Mailer,
    private readonly url: PublicUrl,
    private readonly attempts: Attempts,
  ) {}

  async add(actor: Actor, fields: NewMember): Promise<SentInvitation> {
    actor.require('create', 'Member', { role: fields.role });
    const invitation = await this.db.run(actor.tenantId, async (tx) =>
      invite(tx, await addMember(tx, fields, 'invited'), actor),
    );
    return this.send(await this.tenants.get(actor.tenantId), invitation);
  }

  /** Only for someone who has not yet arrived: a new invitation for anyone else would be a way into their direct chats. */
  async renew(actor: Actor, id: string): Promise<SentInvitation> {
    const invitation = await this.db.run(actor.tenantId, async (tx) => {
      const member = await changeableMember(tx, actor, id);
      // A first owner may be at work with the set-up token, without having accepted.
      const isAtWork =
        id !== actor.member.id && (await tx.manager.existsBy(Credential, { memberId: id, kind: Not('invitation') }));
      if (member.status !== 'invited' || isAtWork) throw alreadyJoined(member.name);
      return invite(tx, member, actor);
    });
    return this.send(await this.tenants.get(actor.tenantId), invitation);
  }

  /** For the operator, and only while their set-up token would let them in anyway. */
  async renewFirstOwners(tenantId: string): Promise<SentInvitation> {
    const tenant = await this.tenants.get(tenantId);
    const invitation = await this.db.run(tenantId, async (tx) => {
      const token = await tx.manager.findOneBy(Credential, { kind: 'setup_token' });
      if (!token) throw alreadyJoined('The owner');
      return invite(tx, await memberById(tx, token.memberId));
    });
    return this.send(tenant, invitation);
  }

  /** Invites the rows that have no problem, all or none. Their mails go out after the answer. */
  async import(actor: Actor, sheet: SheetRow[], isPreview: boolean): Promise<ImportedRow[]> {
    const invitations: Invitation[] = [];
    const rows = await this.db.run(actor.tenantId, async (tx) => {
      await lockMembers(tx);
      const known = await tx.rows<{ email: string }>(
        `select email from member where status <> 'removed' and email = any($1)`,
        [sheet.map(({ email }) => email)],
      );
      const taken = new Set(known.map(({ email }) => email));
      return Promise.all(
        sheet.map(async (row): Promise<ImportedRow> => {
          if (row.problem !== undefined) return row;
          if (taken.has(row.email)) return { ...row, problem: 'already_member' };
          if (!actor.can('create', 'Member', row)) return { ...row, problem: 'role_not_allowed' };
          if (isPreview) return row;
          const invitation = await invite(tx, await addMember(tx, row, 'invited'), actor);
          invitations.push(invitation);
          return { ...row, inviteUrl: this.url.invitation(invitation.code) };
        }),
      );
    });
    const tenant = await this.tenants.get(actor.tenantId);
    void (async () => {
      for (const invitation of invitations) await this.send(tenant, invitation);
    })();
    return rows;
  }

  /** Mails it, if the operator has set that up. It never rejects, as the link can be passed on by hand. */
  async send(tenant: Tenant, invitation: Invitation): Promise<SentInvitation> {
    const [to, inviteUrl] = [invitation.member.email, this.url.invitation(invitation.code)];
    const mayMail =
      this.mailer.isSetUp &&
      (await this.attempts.count('invitationMails', tenant.id).then(
        () => true,
        () => false,
      ));
    const mailed = mayMail && to !== null && (await this.mailer.send(invitationLetter(to, tenant.name, inviteUrl)));
    return { ...invitation, inviteUrl, mailed };
  }
}

function alreadyJoined(name: string): Refusal {
  return new Refusal('conflict', 'already_joined', `${name} has joined already.`);
}
