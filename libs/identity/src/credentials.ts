import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { findPage, notFound, type Page, type PageRequest, Refusal, sha256 } from '#libs/foundation';
import { refuseSuspended, TenantDb, type TenantTx } from '#libs/tenancy';
import { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { Member, MEMBER_COLUMNS } from './member.entity.js';

export interface IssuedCredential extends Credential {
  /** Shown once. */
  secret: string;
}

/** Someone whose secret has been recognized, with that secret's name and when it was issued. */
export interface Holder {
  member: Member;
  name: string;
  since: Date;
}

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

export const SIGN_IN_MS = 30 * DAY_MS;

/** The name of a sign-in link that someone got through the API, and of the sign-in that it begins. */
export const SELF_MADE = 'Self-made';

const KINDS = {
  token: { prefix: 'wmt', lifeMs: null },
  setup_token: { prefix: 'wmt', lifeMs: null },
  invitation: { prefix: 'wmi', lifeMs: 14 * DAY_MS },
  sign_in: { prefix: 'wms', lifeMs: SIGN_IN_MS },
  sign_in_link: { prefix: 'wml', lifeMs: 10 * MINUTE_MS },
  link_code: { prefix: 'wmc', lifeMs: 10 * MINUTE_MS },
} as const;

type Kind = keyof typeof KINDS;

const TOKENS: Kind[] = ['token', 'setup_token'];

export const newSecret = (prefix: string): string => `${prefix}_${randomBytes(32).toString('base64url')}`;

export async function issueCredential(
  tx: TenantTx,
  memberId: string,
  kind: Kind,
  name: string,
  secret = newSecret(KINDS[kind].prefix),
): Promise<IssuedCredential> {
  const { lifeMs } = KINDS[kind];
  const expiresAt = lifeMs === null ? null : new Date(Date.now() + lifeMs);
  const credential: Credential = {
    id: newId(),
    memberId,
    kind,
    name,
    hash: sha256(secret),
    expiresAt,
    createdAt: new Date(),
  };
  await tx.rows(
    `with swept as (delete from credential where member_id = $2 and expires_at < now())
     insert into credential (id, member_id, kind, name, hash, expires_at) values ($1, $2, $3, $4, $5, $6)`,
    [credential.id, memberId, kind, name, credential.hash, expiresAt],
  );
  return Object.assign(credential, { secret });
}

export async function findHolder(tx: TenantTx, secret: string, kinds: Kind[]): Promise<Holder | undefined> {
  const [row] = await tx.rows<Member & { title: string; since: Date }>(
    `select ${MEMBER_COLUMNS}, c.name as title, c.created_at as since from credential c join member m on m.id = c.member_id
     where c.hash = $1 and c.kind = any($2) and coalesce(c.expires_at > now(), true) and m.status <> 'removed'`,
    [sha256(secret), kinds],
  );
  if (!row) return undefined;
  const { title, since, ...member } = row;
  return { member, name: title, since };
}

/** False if another request was quicker. */
export async function useUp(tx: TenantTx, secret: string): Promise<boolean> {
  return (await tx.rows('delete from credential where hash = $1 returning 1', [sha256(secret)])).length > 0;
}

/** Ends every earlier credential of the member, so the operator keeps no way in, not even one made with the setup token. */
export async function admit(tx: TenantTx, invited: Member, name = invited.name): Promise<Member> {
  const changes = { status: 'active', name } as const;
  await tx.manager.delete(Credential, { memberId: invited.id });
  await tx.manager.update(Member, invited.id, changes);
  return Object.assign(invited, changes);
}

/** Resolves with the secret for a browser to keep. */
export async function beginSignIn(
  tx: TenantTx,
  memberId: string,
  way: 'password' | 'link' | 'invitation' | 'single_sign_on',
  name: string = way,
): Promise<string> {
  await record(tx, { action: 'signed_in', actorId: memberId, memberId, data: { way } });
  return (await issueCredential(tx, memberId, 'sign_in', name)).secret;
}

type Work<Result> = (tx: TenantTx, member: Member, secretsName: string) => Promise<Result>;

@Injectable()
export class Credentials {
  constructor(private readonly db: TenantDb) {}

  async authenticate(token: string): Promise<Actor> {
    const actor = await this.asHolder(token, TOKENS, (tx, member) => Promise.resolve(new Actor(tx.tenantId, member)));
    if (!actor)
      throw new Refusal('unauthenticated', 'invalid_token', 'The token is not valid. It may have been revoked.');
    return actor;
  }

  /** Changes nothing, since mail scanners and chat previews open links too. */
  async readInvitation<Result>(code: string, work: Work<Result>): Promise<Result> {
    return (await this.asHolder(code, ['invitation'], work)) ?? Promise.reject(invitationGone());
  }

  /** `equip` gives the new member a way in. */
  async acceptInvitation<Result>(code: string, name: string | undefined, equip: Work<Result>): Promise<Result> {
    return this.readInvitation(code, async (tx, invited, secretsName) => {
      if (!(await useUp(tx, code))) throw invitationGone();
      return equip(tx, await admit(tx, invited, name), secretsName);
    });
  }

  async createSignInLink({ tenantId, member }: Actor): Promise<string> {
    return (await this.db.run(tenantId, (tx) => issueCredential(tx, member.id, 'sign_in_link', SELF_MADE))).secret;
  }

  /** Uses a sign-in link up, if `work` succeeds. */
  async followSignInLink<Result>(code: string, work: Work<Result>): Promise<Result> {
    return this.readSignInLink(code, async (tx, member, secretsName) =>
      (await useUp(tx, code)) ? work(tx, member, secretsName) : Promise.reject(linkGone()),
    );
  }

  async readSignInLink<Result>(code: string, work: Work<Result>): Promise<Result> {
    return (await this.asHolder(code, ['sign_in_link'], work)) ?? Promise.reject(linkGone());
  }

  /** For the terminal, which keeps a token where a browser keeps a sign-in. */
  exchangeForToken(
    kind: 'invitation' | 'sign_in_link',
    code: string,
    name?: string,
  ): Promise<{ member: Member; token: string }> {
    const title = kind === 'invitation' ? 'From the invitation' : 'Terminal';
    const equip: Work<{ member: Member; token: string }> = async (tx, member) => {
      await record(tx, { action: 'signed_in', actorId: member.id, memberId: member.id, data: { way: 'terminal' } });
      return { member, token: (await issueCredential(tx, member.id, 'token', title)).secret };
    };
    return kind === 'invitation' ? this.acceptInvitation(code, name, equip) : this.followSignInLink(code, equip);
  }

  createToken({ tenantId, member }: Actor, name: string): Promise<IssuedCredential> {
    return this.db.run(tenantId, (tx) => issueCredential(tx, member.id, 'token', name));
  }

  listTokens({ tenantId, member }: Actor, page: PageRequest): Promise<Page<Credential>> {
    return this.db.run(tenantId, (tx) =>
      findPage(tx.manager, Credential, page, [{ memberId: member.id, kind: In(TOKENS) }]),
    );
  }

  async revokeToken({ tenantId, member }: Actor, id: string): Promise<void> {
    const { affected } = await this.db.run(tenantId, (tx) =>
      tx.manager.delete(Credential, { id, memberId: member.id, kind: In(TOKENS) }),
    );
    if (!affected) throw notFound('token');
  }

  private async asHolder<Result>(secret: string, kinds: Kind[], work: Work<Result>): Promise<Result | undefined> {
    const [tenantId] = await this.db.lookUp('tenant_of_credential', sha256(secret));
    if (!tenantId) return undefined;
    return this.db.run(tenantId, async (tx) => {
      const [holder] = await Promise.all([findHolder(tx, secret, kinds), refuseSuspended(tx)]);
      return holder && work(tx, holder.member, holder.name);
    });
  }
}

function invitationGone(): Refusal {
  return new Refusal(
    'not_found',
    'invitation_not_found',
    'The invitation has been used or has expired. Ask for a new one.',
  );
}

export function linkGone(): Refusal {
  return new Refusal('not_found', 'link_not_found', 'The link has been used or has expired. Get a new one.');
}
