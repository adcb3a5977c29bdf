import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Card } from '#libs/turn-view';
import { OpenChannels } from '../channels/open-channels.js';
import { isPassing, PlatformError } from '../channels/platform-error.js';
import { CANNOT_EDIT, type Place } from '../channels/port.js';
import { cardAsMarkdown, type StoredCard } from './card.js';
import { addDelivery } from './delivery.js';

/** Longer than a call to a platform can take, so that an older edit never lands after a newer one. */
const LEASE_MS = 35_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 300_000;
/** About a day of the longest pauses. */
const MOST_FAILURES = 300;
/** A longer pause is left to the sweep. */
const SHORT_PAUSE_MS = 5000;

interface StaleCard extends StoredCard, Place {
  channelId: string;
  platformId: string;
  content: Card;
  version: number;
  failures: number;
}

/** One card of each channel that is free: a decision before mere progress, and else the one that has waited longest. */
async function claimCards(tx: TenantTx): Promise<StaleCard[]> {
  const [, cards] = await Promise.all([
    tx.rows(`select pg_advisory_xact_lock(hashtextextended('cards of ' || $1, 0))`, [tx.tenantId]),
    tx.rows<StaleCard>(
      `with next as materialized (
         select distinct on (channel_id) id from card k
         where version > shown_version and platform_id is not null and due_at <= now()
           and not exists (select from card where channel_id = k.channel_id and held_until > clock_timestamp())
         order by channel_id, is_routine, held_until
       )
       update card k set held_until = now() + $1 * interval '1 millisecond'
       from next, conversation c where k.id = next.id and c.id = k.conversation_id
       returning k.id, k.channel_id as "channelId", conversation_id as "conversationId", turn_id as "turnId", k.language,
         chat, thread, platform_id as "platformId", content, version, failures`,
      [LEASE_MS],
    ),
  ]);
  return cards;
}

/** Brings posted cards up to date. A channel's edits go one at a time, as platforms count them for the whole app. */
@Injectable()
export class CardEditor {
  private readonly logger = new Logger(CardEditor.name);

  constructor(
    private readonly db: TenantDb,
    private readonly channels: OpenChannels,
  ) {}

  /** `wake` is called when there may be more to do. */
  async editDue(tenantId: string, wake: () => void): Promise<void> {
    const cards = await this.db.run(tenantId, claimCards);
    await Promise.all(
      cards.map(async (card) => {
        const pauseMs = await this.edit(tenantId, card);
        if (pauseMs <= SHORT_PAUSE_MS) void sleep(pauseMs + 5, undefined, { ref: false }).then(wake);
      }),
    );
  }

  /** Resolves with how long the channel has to wait now. */
  private async edit(tenantId: string, card: StaleCard): Promise<number> {
    const channel = await this.channels.current(tenantId, card.channelId);
    const error = await channel?.adapter.edit(card, card.platformId, card.content).catch(async (err: unknown) => {
      this.logger[err instanceof PlatformError ? 'warn' : 'error'](
        { tenantId, cardId: card.id, err },
        'a card could not be changed',
      );
      await this.channels.report(channel, err);
      return err;
    });
    const isRetried = isPassing(error) && card.failures < MOST_FAILURES;
    const retryMs = isRetried ? Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** card.failures) : 0;
    const pauseMs = Math.max(channel?.adapter.limits.editPaceMs ?? 0, isRetried ? error.retryAfterMs : 0);
    await this.db.run(tenantId, async (tx) => {
      await tx.rows(
        `update card set shown_version = greatest(shown_version, $2), failures = $3,
           due_at = greatest(due_at, now() + $4 * interval '1 millisecond'), held_until = now() + $5 * interval '1 millisecond'
         where id = $1`,
        [card.id, isRetried ? 0 : card.version, isRetried ? card.failures + 1 : 0, retryMs, pauseMs],
      );
      if (error instanceof PlatformError && error.code === CANNOT_EDIT) await this.postAnew(tx, card);
    });
    return pauseMs;
  }

  private async postAnew(tx: TenantTx, card: StaleCard): Promise<void> {
    await tx.rows('update card set platform_id = null where id = $1', [card.id]);
    const parcel = { kind: 'text', text: cardAsMarkdown(card.content), cardId: card.id } as const;
    await addDelivery(tx, { ...card, id: card.conversationId }, card, parcel);
  }
}
