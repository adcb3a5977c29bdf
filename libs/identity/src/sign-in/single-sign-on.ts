import { Injectable, Logger } from '@nestjs/common';
import { z } from 'zod';
import { record } from '#libs/audit';
import { Outbound, PublicUrl, Refusal } from '#libs/foundation';
import {
  currentTenant,
  refuseSuspended,
  TenantDb,
  Tenants,
  TenantSecrets,
  type TenantTx,
  Tickets,
} from '#libs/tenancy';
import type { Actor } from '../abilities.js';
import { admit, beginSignIn } from '../credentials.js';
import { addMember } from '../invitations.js';
import { type Member, MEMBER_COLUMNS } from '../member.entity.js';
import { lockMembers, requireJoined } from '../members.js';
import type { Claims, OpenIdProvider, RelyingParty } from './open-id.js';
import type { SignIn } from './sign-ins.js';

export const SINGLE_SIGN_ON_CALLBACK = '/api/v1/session/single-sign-on/callback';
export const JOURNEY_MS = 15 * 60_000;

export const CONTEXT = 'single sign-on';

const Journey = z.object({
  tenantId: z.uuid(),
  next: z.string(),
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});

export interface SingleSignOnSettings extends RelyingParty {
  /** People with an address at one of these join as members, without an invitation. */
  domains: string[];
}

const turnedAway = (code: string, message: string): Refusal => new Refusal('forbidden', code, message);

export async function hasSingleSignOn(tx: TenantTx): Promise<boolean> {
  return (await tx.rows('select from single_sign_on')).length > 0;
}

/** Sign-in through a company's own OpenID Connect provider. */
@Injectable()
export class SingleSignOn {
  private readonly logger = new Logger(SingleSignOn.name);

  constructor(
    private readonly db: TenantDb,
    private readonly tenants: Tenants,
    private readonly secrets: TenantSecrets,
    private readonly tickets: Tickets,
    private readonly outbound: Outbound,
    private readonly url: PublicUrl,
  ) {}

  settings(tenantId: string): Promise<SingleSignOnSettings | undefined> {
    return this.db.run(tenantId, async (tx) => {
      const [row] = await tx.rows<Omit<SingleSignOnSettings, 'clientSecret'> & { sealed: Buffer }>(
        'select issuer, client_id as "clientId", sealed_secret as sealed, domains from single_sign_on',
      );
      return row && { ...row, clientSecret: this.secrets.unseal(await currentTenant(tx), row.sealed, CONTEXT) };
    });
  }

  async configure(
    actor: Actor,
    given: Omit<SingleSignOnSettings, 'clientSecret'> & { clientSecret?: string },
  ): Promise<void> {
    requireJoined(actor.member);
    const { issuer, clientId, domains } = given;
    const before = await this.settings(actor.tenantId);
    // The stored secret goes only to the provider that it is from.
    const clientSecret = given.clientSecret ?? (before?.issuer === issuer ? before.clientSecret : undefined);
    if (!clientSecret) throw new Refusal('invalid', 'invalid_input', 'clientSecret: is needed for a new issuer');
    await this.discover({ issuer, clientId, clientSecret });
    await this.db.run(actor.tenantId, async (tx) => {
      await tx.rows(
        `insert into single_sign_on (issuer, client_id, sealed_secret, domains) values ($1, $2, $3, $4)
         on conflict (tenant_id) do update set issuer = $1, client_id = $2, sealed_secret = $3, domains = $4`,
        [issuer, clientId, this.secrets.seal(await currentTenant(tx), clientSecret, CONTEXT), domains],
      );
      await record(tx, {
        action: 'single_sign_on_changed',
        actorId: actor.member.id,
        data: { issuer, domains: domains.join(', ') },
      });
    });
  }

  remove({ tenantId, member }: Actor): Promise<void> {
    return this.db.run(tenantId, async (tx) => {
      const removed = await tx.rows('delete from single_sign_on returning 1');
      if (removed.length > 0) await record(tx, { action: 'single_sign_on_changed', actorId: member.id });
    });
  }

  /** Resolves with where to send the browser, and the ticket that it has to bring back. */
  async begin(companySlug: string, next: string): Promise<{ url: string; ticket: string }> {
    const tenant = await this.tenants.findBySlug(companySlug);
    const settings = tenant && (await this.settings(tenant.id));
    if (!tenant || !settings)
      throw new Refusal(
        'invalid',
        'no_single_sign_on',
        'company: no company by this short name has single sign-on. An admin can tell you yours.',
      );
    const { url, checks } = await (await this.discover(settings)).authorization(this.url.of(SINGLE_SIGN_ON_CALLBACK));
    return { url, ticket: this.tickets.issue(CONTEXT, { tenantId: tenant.id, next, ...checks }, JOURNEY_MS) };
  }

  async finish(ticket: string, query: string): Promise<{ signIn: SignIn; next: string }> {
    const journey = this.tickets.open(CONTEXT, ticket, Journey);
    const settings = journey && (await this.settings(journey.tenantId));
    if (!journey || !settings)
      throw turnedAway('single_sign_on_expired', 'The sign-in took too long, or began in another browser.');
    const claims = await this.discover(settings)
      .then((provider) => provider.identify(new URL(this.url.of(SINGLE_SIGN_ON_CALLBACK) + query), journey))
      .catch((err: unknown) => {
        this.logger.warn({ err, tenantId: journey.tenantId }, 'a single sign-on failed');
        throw turnedAway('single_sign_on_failed', 'The identity provider did not confirm the sign-in.');
      });
    const secret = await this.db.run(journey.tenantId, async (tx) => {
      await Promise.all([refuseSuspended(tx), lockMembers(tx)]);
      return beginSignIn(tx, (await memberFor(tx, settings, claims)).id, 'single_sign_on');
    });
    return { signIn: { realm: journey.tenantId, secret }, next: journey.next };
  }

  /** The library is loaded only where a company uses it. */
  private async discover(party: RelyingParty): Promise<OpenIdProvider> {
    return (await import('./open-id.js')).OpenIdProvider.discover(party, this.outbound);
  }
}

/** An address finds its member once. From then on the subject does, as addresses are passed on to other people. */
async function memberFor(tx: TenantTx, { issuer, domains }: SingleSignOnSettings, claims: Claims): Promise<Member> {
  const [known] = await tx.rows<Member>(
    `select ${MEMBER_COLUMNS} from provider_identity join member m on m.id = member_id where issuer = $1 and subject = $2`,
    [issuer, claims.sub],
  );
  if (known && known.status !== 'removed') return known;

  const { email } = claims;
  if (!email || claims.email_verified === false)
    throw turnedAway('email_unverified', 'The identity provider gave no verified e-mail address for you.');
  const [named] = await tx.rows<Member & { isBound: boolean }>(
    `select ${MEMBER_COLUMNS}, exists (select from provider_identity where issuer = $2 and member_id = m.id) as "isBound"
     from member m where email = $1 order by status = 'removed' limit 1`,
    [email, issuer],
  );
  const mayJoin = !known && domains.includes(email.slice(email.indexOf('@') + 1));
  if (named ? named.status === 'removed' || named.isBound : !mayJoin)
    throw turnedAway('not_a_member', 'You are not a member of this company. Ask an admin for an invitation.');

  const member = named ?? (await addMember(tx, { email, name: claims.name, role: 'member' }, 'active'));
  await tx.rows(
    `insert into provider_identity (issuer, subject, member_id) values ($1, $2, $3)
     on conflict (tenant_id, issuer, subject) do update set member_id = $3`,
    [issuer, claims.sub, member.id],
  );
  return member.status === 'invited' ? admit(tx, member, claims.name) : member;
}
