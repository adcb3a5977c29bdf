import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ChatIdentity } from '#libs/identity';
import { currentTenant, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import type { Conversation } from '../conversation.js';
import { DEFAULT_SETTINGS, type OwnSettings, type RoomSettings } from '../room-settings.js';
import { addProblem, type Channel, credentialsContext, selectChannels } from './channel.js';
import { PlatformError } from './platform-error.js';
import { type Adapter, type Credentials, Platforms } from './port.js';

/** How long a change that was made through another replica can take to apply to incoming messages. */
const RECENT_MS = 2000;

/** A person in a group, as both were read for their last message. */
export type Regular = [room: Conversation | undefined, identity: ChatIdentity | undefined];

export interface OpenChannel extends Channel {
  tenantId: string;
  adapter: Adapter;
  /** Who has been talking where. Only a `recent` channel has it, so it is never older than that. */
  regulars?: Map<string, Regular>;
}

export function settingsOf({ adapter, settings }: OpenChannel, room: OwnSettings | undefined): RoomSettings {
  return { ...DEFAULT_SETTINGS, replyIn: adapter.manners.replyIn, ...settings, ...room };
}

/** Channels with their adapters. An adapter is kept while its credentials stay the same, and with it its access token. */
@Injectable()
export class OpenChannels {
  private readonly opened = new LRUCache<string, OpenChannel>({ max: 5000 });
  private readonly recently = new LRUCache<string, Promise<OpenChannel | undefined>>({ max: 5000, ttl: RECENT_MS });

  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly platforms: Platforms,
  ) {}

  /** Undefined if it has been removed. */
  async current(tenantId: string, id: string): Promise<OpenChannel | undefined> {
    const before = this.opened.get(id);
    const found = await this.db.run(tenantId, async (tx) => {
      const [channel] = await selectChannels(tx, 'id = $1', [id]);
      if (!channel) return undefined;
      return before?.sealedCredentials.equals(channel.sealedCredentials)
        ? { channel, adapter: before.adapter }
        : { channel, credentials: await this.credentialsOf(tx, channel) };
    });
    if (!found) return void this.opened.delete(id);
    const adapter = found.adapter ?? (await this.platforms.open(found.credentials, found.channel.app));
    const open = { ...found.channel, tenantId, adapter };
    this.opened.set(id, open);
    return open;
  }

  /** For the way in, where the tenant is not known yet and every round trip counts. */
  recent(id: string): Promise<OpenChannel | undefined> {
    const known = this.recently.get(id);
    if (known) return known;
    const found = this.find(id);
    this.recently.set(id, found);
    found.catch(() => this.forget(id));
    return found;
  }

  forget(id: string): void {
    this.recently.delete(id);
  }

  async credentialsOf(tx: TenantTx, { id, sealedCredentials }: Channel): Promise<Credentials> {
    const json = this.secrets.unseal(await currentTenant(tx), sealedCredentials, credentialsContext(id));
    return this.platforms.parse(JSON.parse(json) as object);
  }

  /** Shows a failed call in the channel's health, if it is one that an admin has to mend. */
  async report({ tenantId, id }: OpenChannel, error: unknown): Promise<void> {
    if (!(error instanceof PlatformError) || (error.trouble !== 'scope' && error.trouble !== 'credentials')) return;
    const problem = { ...error.problem, isFatal: error.trouble === 'credentials' };
    await this.db.run(tenantId, (tx) => addProblem(tx, id, problem));
  }

  private async find(id: string): Promise<OpenChannel | undefined> {
    const tenantId = this.opened.peek(id)?.tenantId ?? (await this.db.lookUp('tenant_of_channel', id))[0];
    const channel = tenantId && (await this.current(tenantId, id));
    return channel ? { ...channel, regulars: new Map() } : undefined;
  }
}
