import { isDeepStrictEqual } from 'node:util';
import { recordOncePerHour } from '#libs/audit';
import type { Bot } from '#libs/bots';
import { INTEGRATIONS_DOMAIN, type Leave, type Meter, type NewConnection, type Traffic } from '#libs/gateway';
import type { TenantDb, TenantSecrets } from '#libs/tenancy';
import { type Credential, credentialOf, secretOf } from './credential.js';
import { destinationOf, type Integration, integrationsOf } from './integration.js';
import type { Verdict } from './policy.js';

/** What a person is shown of a call that waits for them. */
export interface CallToApprove {
  /** Missing for a pull request. */
  integration?: string;
  detail: string;
  patternKey: string;
  pattern: string;
}

/** The turn that uses integrations. */
export interface Borrower {
  tenantId: string;
  bot: Bot;
  requesterId: string;
  traffic: Traffic;
  ask(call: CallToApprove): Promise<Leave>;
  /** Gives the agent a file, and resolves with its path at the desk. */
  handOver: (name: string, bytes: Buffer) => Promise<string>;
}

export interface Call {
  /** A method or a tool. "Always allow" covers every call of that name. */
  name: string;
  verdict: Verdict;
  /** Needed only if someone has to be asked. */
  detail(): string | Promise<string>;
  /** Aborts when whoever called has stopped waiting. */
  signal: AbortSignal;
}

const connectionTo = (integration: Integration): NewConnection => ({
  ...destinationOf(integration),
  integration: integration.slug,
});

/** The one place where a turn gets at a secret: past the grant, the policy and, if need be, a person. */
export class Keyring {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly borrower: Borrower,
  ) {}

  /** Read for each call, so that a change holds at once. */
  async find(slug: string): Promise<Integration> {
    const { tenantId, bot, traffic } = this.borrower;
    const [integration] = await this.db.run(tenantId, (tx) => integrationsOf(tx, bot.id, slug));
    const inner = { host: `${slug}.${INTEGRATIONS_DOMAIN}`, port: 80 };
    return integration ?? traffic.refuse(inner, 'not_granted', `This bot has no integration "${slug}".`);
  }

  /** Always throws. */
  turnDown(integration: Integration, message: string): Promise<never> {
    return this.borrower.traffic.refuse(connectionTo(integration), 'bad_request', message);
  }

  async use<Result>(
    integration: Integration,
    call: Call,
    work: (credential: Credential, meter: Meter) => Promise<Result>,
  ): Promise<Result> {
    const { tenantId, bot, requesterId, traffic } = this.borrower;
    const [connection, what] = [connectionTo(integration), `${call.name} of "${integration.slug}"`];
    if (call.verdict === 'deny') return traffic.refuse(connection, 'policy', `An admin has ruled out ${what}.`);
    if (call.verdict === 'read_only')
      return traffic.refuse(connection, 'read_only', `This bot is read-only, and ${what} may change something.`);
    if (call.verdict === 'ask') await this.askLeave(integration, call, what);

    const secret = await this.db.run(tenantId, async (tx) => {
      const data = { integration: integration.slug, bot: bot.slug };
      if (integration.sealedSecret) await recordOncePerHour(tx, { action: 'secret_used', actorId: requesterId, data });
      return secretOf(tx, this.secrets, integration);
    });
    return traffic.carry(connection, call.verdict === 'ask' ? 'approved' : 'granted', (meter) => {
      // Whoever has given up may try again, and must not find it done twice.
      call.signal.throwIfAborted();
      return work(credentialOf(integration, secret), meter);
    });
  }

  private async askLeave(integration: Integration, call: Call, what: string): Promise<void> {
    const { id, slug } = integration;
    const { traffic } = this.borrower;
    const leave = await this.borrower.ask({
      integration: slug,
      detail: await call.detail(),
      patternKey: `integration:${id}:${call.name}`,
      pattern: `${slug}: ${call.name} *`,
    });
    const connection = connectionTo(integration);
    if (leave === 'denied') return traffic.refuse(connection, leave, `The request for ${what} was denied.`);
    if (leave === 'unanswered') return traffic.refuse(connection, leave, `Nobody answered the request for ${what}.`);
    if (!isDeepStrictEqual(await this.find(slug), integration))
      return traffic.refuse(connection, 'policy', `"${slug}" was changed while the request waited. Try again.`);
  }
}
