import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Not } from 'typeorm';
import { v7 as newId } from 'uuid';
import { findPage, notFound, type Page, type PageRequest, Refusal, sha256 } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { Member } from './member.entity.js';

export interface IssuedCredential extends Credential {
  /** Shown once. */
  secret: string;
}

const INVITATION_MS = 14 * 24 * 3600 * 1000;

export async function issueCredential(
  tx: TenantTx,
  memberId: string,
  kind: Credential['kind'],
  name: string,
): Promise<IssuedCredential> {
  const isInvitation = kind === 'invitation';
  const secret = `${isInvitation ? 'wmi' : 'wmt'}_${randomBytes(32).toString('base64url')}`;
  const expiresAt = isInvitation ? new Date(Date.now() + INVITATION_MS) : null;
  const credential: Credential = {
    id: newId(),
    memberId,
    kind,
    name,
    hash: sha256(secret),
    expiresAt,
    createdAt: new Date(),
  };
  await tx.manager.insert(Credential, credential);
  return Object.assign(credential, { secret });
}

@Injectable()
export class Credentials {
  constructor(private readonly db: TenantDb) {}

  async authenticate(token: string): Promise<Actor> {
    const actor = await this.asHolder(token, ['token', 'setup_token'], (tx, member) => new Actor(tx.tenantId, member));
    if (!actor)
      throw new Refusal('unauthenticated', 'invalid_token', 'The token is not valid. It may have been revoked.');
    return actor;
  }

  /** Ends every earlier credential of the member, so the operator keeps no way in, not even a token made with the setup token. */
  async acceptInvitation(code: string, name: string | undefined): Promise<{ member: Member; token: string }> {
    const accepted = await this.asHolder(code, ['invitation'], async (tx, invited) => {
      const { affected } = await tx.manager.delete(Credential, { hash: sha256(code) });
      if (!affected) return undefined;
      await tx.manager.delete(Credential, { memberId: invited.id });
      const changes = { status: 'active', name: name ?? invited.name } as const;
      await tx.manager.update(Member, invited.id, changes);
      const { secret } = await issueCredential(tx, invited.id, 'token', 'From the invitation');
      return { member: Object.assign(invited, changes), token: secret };
    });
    if (!accepted)
      throw new Refusal(
        'not_found',
        'invitation_not_found',
        'The invitation has been used or has expired. Ask for a new one.',
      );
    return accepted;
  }

  createToken({ tenantId, member }: Actor, name: string): Promise<IssuedCredential> {
    return this.db.run(tenantId, (tx) => issueCredential(tx, member.id, 'token', name));
  }

  listTokens({ tenantId, member }: Actor, page: PageRequest): Promise<Page<Credential>> {
    return this.db.run(tenantId, (tx) =>
      findPage(tx.manager, Credential, page, [{ memberId: member.id, kind: Not('invitation') }]),
    );
  }

  async revokeToken({ tenantId, member }: Actor, id: string): Promise<void> {
    const { affected } = await this.db.run(tenantId, (tx) =>
      tx.manager.delete(Credential, { id, memberId: member.id, kind: Not('invitation') }),
    );
    if (!affected) throw notFound('token');
  }

  private async asHolder<Result>(
    secret: string,
    kinds: Credential['kind'][],
    work: (tx: TenantTx, member: Member) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    const hash = sha256(secret);
    const [tenantId] = await this.db.lookUp('tenant_of_credential', hash);
    if (!tenantId) return undefined;
    return this.db.run(tenantId, async (tx) => {
      const [member] = await tx.rows<Member>(
        `select m.id, m.email, m.name, m.role, m.status from credential c join member m on m.id = c.member_id
         where c.hash = $1 and c.kind = any($2) and coalesce(c.expires_at > now(), true) and m.status <> 'removed'`,
        [hash, kinds],
      );
      return member && work(tx, member);
    });
  }
}
