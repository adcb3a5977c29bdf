import { Inject, Injectable } from '@nestjs/common';
import { botById } from '#libs/bots';
import { CONFIG, type Config, notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { type Origin, Platforms } from './channels/port.js';
import { conversationById } from './conversation.js';
import type { Message } from './messages.js';
import { mayRead } from './reading.js';

/** A message, with where it can be found again. */
export interface Citation extends Pick<
  Message,
  'id' | 'kind' | 'authorKey' | 'authorName' | 'text' | 'turnId' | 'sentAt'
> {
  conversationId: string;
  memberId: string | null;
  receivedAt: Date;
  /** On its platform or, as a path, in Workmate. */
  url: string;
}

@Injectable()
export class Citations {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly platforms: Platforms,
  ) {}

  ofRequest(tx: TenantTx, turnId: string): Promise<Citation[]> {
    return this.select(tx, `m.turn_id = $1 and m.kind = 'trigger'`, turnId);
  }

  ofMessages(tx: TenantTx, ids: string[]): Promise<Citation[]> {
    return this.select(tx, 'm.id = any($1)', ids);
  }

  /** For whoever may read its conversation, or wrote it. */
  get(actor: Actor, id: string): Promise<Citation> {
    return this.db.run(actor.tenantId, async (tx) => {
      const [message] = await this.ofMessages(tx, [id]);
      if (!message) throw notFound('message');
      const conversation = await conversationById(tx, message.conversationId);
      const bot = await botById(tx, conversation.botId);
      if (!(await mayRead(tx, actor, conversation, bot, message.memberId ?? undefined))) throw notFound('message');
      return message;
    });
  }

  /** A path stays one where the operator has not set Workmate's address. */
  absolute(url: string): string {
    return url.startsWith('/') ? (this.config.publicUrl ?? '') + url : url;
  }

  /** A reply's own id on the platform is not kept with it, so it is found at its question. */
  private async select(tx: TenantTx, condition: string, value: unknown): Promise<Citation[]> {
    // The messages come first: in a room that is newer than PostgreSQL's statistics, a plain join reads all of the room's.
    const rows = await tx.rows<Omit<Citation, 'url'> & { origin: Origin | null }>(
      `select m.id, m.kind, author_key as "authorKey", author_name as "authorName", text, turn_id as "turnId", sent_at as "sentAt",
         conversation_id as "conversationId", m.member_id as "memberId", m.created_at as "receivedAt",
         (select json_build_object('platform', platform, 'app', app, 'room', c.kind, 'chat', c.chat, 'thread', c.thread, 'id', key::json->>2)
          from channel, coalesce(m.sender_key, (select min(sender_key) from message where turn_id = m.turn_id and kind = 'trigger')) as key
          where channel.id = c.channel_id and m.kind <> 'answer' and key like '[%]') as origin
       from (select * from message m where ${condition} offset 0) m join conversation c on c.id = conversation_id order by position`,
      [value],
    );
    return rows.map(({ origin, ...message }) => ({
      ...message,
      url: (origin && this.platforms.linkTo(origin)) ?? `/api/v1/messages/${message.id}`,
    }));
  }
}
