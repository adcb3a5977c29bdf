import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { allBots } from '#libs/bots';
import { notFound, type Page, pageOf, type PageRequest } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { AttachmentStore } from './attachments.js';
import { builtInAddress, type Conversation, type RoomKind, roomKeyIn } from './conversation.js';
import { type Message, MESSAGE_COLUMNS } from './messages.js';
import { readableConversation } from './reading.js';

/** A conversation as a list shows it, with nothing that was said in it. */
export interface Listing extends Pick<Conversation, 'id' | 'kind' | 'name' | 'memberId' | 'parentId' | 'savesAlways'> {
  bot: string;
  /** Its person's own key for a direct chat of the built-in channel. */
  room: string | null;
  platform: string | null;
  memberName: string | null;
  lastMessageAt: Date | null;
}

export interface ListingFilter extends PageRequest {
  bot?: string | undefined;
  kind?: RoomKind | undefined;
  threads: boolean;
  /** The actor's own key for a direct chat of the built-in channel. */
  room?: string | undefined;
}

export interface TranscriptRequest extends PageRequest {
  /** A message to have in the middle of the page. */
  around?: string | undefined;
}

export interface Transcript extends Page<Message> {
  hasNewer: boolean;
}

async function selectListings(tx: TenantTx, condition: string, values: unknown[]): Promise<Listing[]> {
  const rows = await tx.rows<Listing>(
    `select id, kind, member_id as "memberId", parent_id as "parentId", saves_always as "savesAlways",
       case when channel_id is null and kind = 'direct' then room end as room,
       coalesce(name, (select name from conversation where id = c.parent_id)) as name,
       (select slug from bot where id = bot_id) as bot, (select platform from channel where id = channel_id),
       (select name from member where id = member_id) as "memberName",
       (select sent_at from message where conversation_id = c.id order by position desc limit 1) as "lastMessageAt"
     from conversation c where ${condition}`,
    values,
  );
  return rows.map((row) => ({ ...row, room: row.room && roomKeyIn(row.room) }));
}

/** Newest first. */
export async function transcriptOf(
  tx: TenantTx,
  conversationId: string,
  { after, around, limit }: TranscriptRequest,
): Promise<Transcript> {
  const [later] = await tx.rows<{ position: string }>(
    `select position from message where conversation_id = $1 and position > (select position from message where id = $2)
     order by position offset $3 limit 1`,
    [conversationId, after ? null : around, Math.floor(limit / 2)],
  );
  const rows = await tx.rows<Message>(
    `select ${MESSAGE_COLUMNS} from message m where conversation_id = $1
       and position < case when $2::uuid is null then coalesce($3::bigint, 9e18::bigint) else (select position from message where id = $2) end
     order by position desc limit $4`,
    [conversationId, after, later?.position, limit + 1],
  );
  return { ...pageOf(rows, limit), hasNewer: later !== undefined };
}

/** The conversations of all channels, for those who may read them. */
@Injectable()
export class Directory {
  constructor(
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
  ) {}

  /** Newest first. A direct chat that has only been opened is not among them; one whose messages are erased is. */
  list(actor: Actor, { bot, kind, threads, room, after, limit }: ListingFilter): Promise<Page<Listing>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const memberId = actor.member.id;
      const bots = (await allBots(tx)).filter(
        (each) => actor.can('use', 'Bot', each) && each.slug === (bot ?? each.slug),
      );
      const others = { memberId: null, channelId: 'any' };
      const rows = await selectListings(
        tx,
        `bot_id = any($1) and kind = coalesce($2, kind) and room = coalesce($3, room) and ($4::uuid is null or id < $4)
         and case kind when 'direct' then member_id = $5 or $6 else channel_id is null or $7 end
         and (channel_id is not null or kind = 'group' or exists (select from message where conversation_id = c.id)
           or exists (select from turn where conversation_id = c.id))
         and (parent_id is null or $9) and home_id is null order by id desc limit $8`,
        [
          bots.map(({ id }) => id),
          kind,
          room && builtInAddress('', { kind: 'direct', room, memberId }).key,
          after,
          memberId,
          actor.can('oversee', 'Conversation', { ...others, kind: 'direct' }),
          actor.can('read', 'Conversation', { ...others, kind: 'group' }),
          limit + 1,
          threads,
        ],
      );
      return pageOf(rows, limit);
    });
  }

  get(actor: Actor, id: string): Promise<Listing> {
    return this.db.run(actor.tenantId, async (tx) => {
      await readableConversation(tx, actor, id);
      return (await selectListings(tx, 'id = $1', [id]))[0] ?? Promise.reject(notFound('conversation'));
    });
  }

  /** A file that came with a message, or that a turn sent. */
  attachment(actor: Actor, conversationId: string, id: string): Promise<{ size: number; bytes: Readable }> {
    return this.db.run(actor.tenantId, async (tx) => {
      await readableConversation(tx, actor, conversationId);
      const [file] = await tx.rows<{ size: number }>(
        `select size from attachment where id = $1 and conversation_id = $2 and size is not null and coalesce(message_id, turn_id) is not null`,
        [id, conversationId],
      );
      if (!file) throw notFound('file');
      return { size: file.size, bytes: this.store.stream(actor.tenantId, id) };
    });
  }
}
