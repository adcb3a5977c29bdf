import { Injectable } from '@nestjs/common';
import type { Tier } from '#libs/agents';
import { record } from '#libs/audit';
import { findBot } from '#libs/bots';
import { type CodedError, Outbound, type Page, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { type ConnectionFilter, type ConnectionRecord, readConnections } from './connection-log.js';
import { ForwardProxy } from './forward-proxy.js';
import { HostGate, type Leave } from './host-gate.js';
import { readDestination } from './hosts.js';
import { type HostRules, hostRulesOf } from './rules.js';
import { Traffic, type TrafficScope } from './traffic.js';

/** What a running turn does for its way out. */
export interface EgressWatcher {
  askForHost(entry: string): Promise<Leave>;
  giveUp(reason: CodedError): void;
}

/** For the trail. */
function onlyIn(rules: HostRules, other: HostRules): string {
  const presets = rules.presets.filter((name) => !other.presets.includes(name)).map((name) => `[${name}]`);
  return [...presets, ...rules.hosts.filter((entry) => !other.hosts.includes(entry))].join(' ');
}

/** Bots' lists of hosts, the log of connections, and the proxy that a turn gets. */
@Injectable()
export class Egress {
  constructor(
    private readonly db: TenantDb,
    private readonly outbound: Outbound,
  ) {}

  open(scope: TrafficScope, tier: Tier, watcher: EgressWatcher): { proxy: ForwardProxy; traffic: Traffic } {
    const traffic = new Traffic(this.db, scope, (reason) => watcher.giveUp(reason));
    const rules = (): Promise<HostRules> => this.db.run(scope.tenantId, (tx) => hostRulesOf(tx, scope.botId));
    const gate = new HostGate(tier, rules, (entry) => watcher.askForHost(entry), this.outbound, traffic);
    return { proxy: new ForwardProxy(gate, traffic, this.outbound), traffic };
  }

  rules(actor: Actor, slug: string): Promise<HostRules> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, actor.can('read', 'Connection', {}) ? 'read' : 'update');
      return hostRulesOf(tx, bot.id);
    });
  }

  change(actor: Actor, slug: string, changes: Partial<HostRules>): Promise<HostRules> {
    return this.db.run(actor.tenantId, (tx) => this.changeIn(tx, actor, slug, changes));
  }

  async changeIn(tx: TenantTx, actor: Actor, slug: string, changes: Partial<HostRules>): Promise<HostRules> {
    await tx.rows('select from bot where slug = $1 for no key update', [slug]);
    const bot = await findBot(tx, actor, slug, 'administer');
    const before = await hostRulesOf(tx, bot.id);
    const { hosts = before.hosts, presets = before.presets, others = before.others } = changes;
    for (const entry of hosts) if (!before.hosts.includes(entry)) this.refuseBarred(entry);
    const rules = { hosts, presets: [...new Set(presets)].sort(), others };
    await tx.rows(
      `insert into host_rules (bot_id, hosts, presets, others) values ($1, $2, $3, $4)
         on conflict (tenant_id, bot_id) do update set hosts = $2, presets = $3, others = $4`,
      [bot.id, rules.hosts, rules.presets, others],
    );
    const [added, removed] = [onlyIn(rules, before), onlyIn(before, rules)];
    if (added || removed || others !== before.others)
      await record(tx, {
        action: 'hosts_changed',
        actorId: actor.member.id,
        data: { bot: slug, added, removed, others },
      });
    return rules;
  }

  connections(
    actor: Actor,
    { bot, ...filter }: Omit<ConnectionFilter, 'botId'> & PageRequest & { bot?: string | undefined },
  ): Promise<Page<ConnectionRecord>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const botId = bot && (await findBot(tx, actor, bot, 'read')).id;
      return readConnections(tx, { ...filter, botId }, filter);
    });
  }

  /** Tells people early. What a name leads to is found out only when it is connected to. */
  private refuseBarred(entry: string): void {
    const destinations = [80, 443].flatMap((port) => readDestination(entry, port) ?? []);
    if (destinations.length > 0 && destinations.every(({ host, port }) => this.outbound.isBarredAddress(host, port)))
      throw new Refusal(
        'invalid',
        'private_address',
        `hosts: ${entry} is a private address. The operator can allow it in WORKMATE_PRIVATE_HOSTS.`,
      );
  }
}
