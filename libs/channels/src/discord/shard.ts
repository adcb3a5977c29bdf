import { GatewayIntentBits, SimpleShardingStrategy } from 'discord.js';
import { z } from 'zod';
import { CALL_TIMEOUT_MS } from '../wire.js';

const INTENTS =
  GatewayIntentBits.Guilds |
  GatewayIntentBits.GuildMessages |
  GatewayIntentBits.GuildMessageReactions |
  GatewayIntentBits.DirectMessages |
  GatewayIntentBits.DirectMessageReactions |
  GatewayIntentBits.MessageContent;

const Dispatch = z.object({ t: z.string(), d: z.unknown() });
export type Dispatch = z.infer<typeof Dispatch>;

/** What a connection can be taken up again with. */
export interface Session {
  resumeURL: string;
}

export interface ShardOwner {
  url: string;
  token: string;
  /** The shard keeps it current, and erases it once Discord has. */
  session: Session | null;
  onDispatch(dispatch: Dispatch): void;
  onEnd(closeCode?: number): void;
}

type Manager = ConstructorParameters<typeof SimpleShardingStrategy>[0];

/** What the SDK keeps private, and offers no other way to. */
interface Shard {
  connection: { terminate(): void; on(event: 'error', listener: () => void): void } | null;
  onMessage(...frame: unknown[]): Promise<void>;
}

/**
 * One connection to the gateway, which lasts until `ended` aborts. The SDK's `Client` would cache every server, and
 * reconnect at its own pace even after it is destroyed, so the shard beneath it is used directly.
 */
export async function startShard(owner: ShardOwner, ended: AbortSignal): Promise<void> {
  const manager = {
    options: {
      token: owner.token,
      intents: INTENTS,
      version: '10',
      encoding: 'json',
      identifyProperties: { browser: 'workmate', device: 'workmate', os: process.platform },
      handshakeTimeout: CALL_TIMEOUT_MS,
      buildIdentifyThrottler: () => ({ waitForIdentify: () => Promise.resolve() }),
      // The shard asks this before it opens a socket, so with no answer it never opens a second.
      retrieveSessionInfo: () => (ended.aborted ? new Promise<never>(() => undefined) : owner.session),
      updateSessionInfo: (_shard: number, session: Session | null) => void (owner.session = session),
    },
    fetchGatewayInformation: () => Promise.resolve({ url: owner.url }),
    getShardCount: () => Promise.resolve(1),
    emit: (event: string, { data, code, message }: { data?: unknown; code?: number; message?: string }) => {
      const dispatch = event === 'dispatch' && Dispatch.safeParse(data).data;
      if (dispatch) owner.onDispatch(dispatch);
      if (event === 'closed') owner.onEnd(code);
      // After a missed heartbeat `closed` would come only when the mute peer has had 30 more seconds.
      if (event === 'debug' && message?.startsWith('Destroying shard')) owner.onEnd();
    },
  };
  const strategy = new SimpleShardingStrategy(manager as unknown as Manager);
  await strategy.spawn([0]);
  for (const shard of (strategy['shards'] as Map<number, Shard>).values()) {
    // Its reader rejects on a frame that it does not expect, which would end the process.
    const read = shard.onMessage.bind(shard);
    shard.onMessage = (...frame) => read(...frame).catch(() => owner.onEnd());
    // Its `destroy` leaves a socket that is still opening alive, with nobody to take its errors.
    const hangUp = (): void => {
      shard.connection?.on('error', () => undefined);
      shard.connection?.terminate();
    };
    ended.addEventListener('abort', () => setImmediate(hangUp));
  }
  strategy.connect().catch(() => undefined);
}
