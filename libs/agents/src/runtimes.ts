import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config, Refusal } from '#libs/foundation';
import { KNOWN_PROFILES, narrower, standingOf, type Tier, type WireApi } from '#libs/runtimes';
import { hostRuntimesFolder } from '#libs/sandbox';
import { currentTenant, type TenantTx } from '#libs/tenancy';
import { readOperatorRuntimes } from './operator-defined.js';
import type { Runtime, RuntimeSource } from './runtime.js';

export interface Offer {
  runtime: Runtime;
  isInstalled: boolean;
}

/** Throws if a bot with this runtime cannot have such a model or tier. */
export function requireFit({ name, apis, tiers, machine }: Runtime, api: WireApi, wanted?: Tier): void {
  if (!apis.includes(api))
    throw new Refusal(
      'invalid',
      'runtime_mismatch',
      `The runtime "${name}" speaks ${apis.join(' or ')}, but the model's provider speaks ${api}.`,
    );
  const tier = wanted && narrower(wanted, machine?.tier ?? wanted);
  if (tier && !tiers.includes(tier))
    throw new Refusal(
      'invalid',
      'tier_unsupported',
      `The runtime "${name}" cannot keep to the tier "${tier}", as it does not ask before each act. It can have: ${tiers.join(', ')}.`,
    );
}

@Injectable()
export class Runtimes {
  private readonly folder: string;
  private readonly defined: Runtime[];
  private readonly sources: RuntimeSource[] = [];

  constructor(@Inject(CONFIG) config: Config) {
    this.folder = hostRuntimesFolder(config);
    this.defined = readOperatorRuntimes(this.folder);
  }

  /** Looked for each time, so that one which is installed needs no restart. */
  get installed(): Runtime[] {
    return this.ofInstallation.flatMap(({ runtime, isInstalled }) => (isInstalled ? [runtime] : []));
  }

  register(source: RuntimeSource): void {
    this.sources.push(source);
  }

  /** What the tenant has, or could have if the operator installed it. */
  async offers(tx: TenantTx, botId?: string): Promise<Offer[]> {
    const { slug } = await currentTenant(tx);
    const own = botId ? await Promise.all(this.sources.map((source) => source.of(tx, botId))) : [];
    return [
      ...this.ofInstallation.filter(({ runtime }) => runtime.tenants?.includes(slug) ?? true),
      ...own.flat().map((runtime) => ({ runtime, isInstalled: true })),
    ];
  }

  /** Every turn comes through here, so the usual runtimes cost no query. */
  async named(tx: TenantTx, botId: string, name: string): Promise<Runtime> {
    const known = KNOWN_PROFILES.find((profile) => profile.name === name);
    const usual: Runtime | undefined = this.defined.find((each) => each.name === name) ?? (known?.bundle && known);
    if (usual && !usual.tenants) return usual;
    const offers = await this.offers(tx, botId);
    const offer = offers.find(({ runtime }) => runtime.name === name);
    if (offer?.isInstalled) return offer.runtime;
    if (this.sources.some((source) => source.claims(name)))
      throw new Refusal(
        'invalid',
        'connector_gone',
        "That agent is not connected to this bot, or no longer. Choose another runtime in the bot's settings.",
      );
    const names = offers.flatMap(({ runtime, isInstalled }) => (isInstalled ? [runtime.name] : [])).join(', ');
    const remedy = offer ? ` The operator can add it with "workmate runtimes install ${name}".` : '';
    throw new Refusal(
      'invalid',
      'runtime_unknown',
      `The runtime "${name}" is not installed here. These are: ${names}.${remedy}`,
    );
  }

  /** The operator's definition goes before a known runtime of the same name. */
  private get ofInstallation(): Offer[] {
    return [
      ...KNOWN_PROFILES.filter(({ name }) => !this.defined.some((each) => each.name === name)).map((runtime) => ({
        runtime,
        isInstalled: ['bundled', 'installed'].includes(standingOf(runtime, this.folder)),
      })),
      ...this.defined.map((runtime) => ({ runtime, isInstalled: true })),
    ];
  }
}
