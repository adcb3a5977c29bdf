import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { type Page, PublicUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { type Change, type Entry, type Fullness, Memories, Scope, type Source } from '#libs/memory';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, RoomName, SlugOf, timestamp } from '../http/shapes.js';

const text = z.string().max(100_000);
const AuthorQuery = z.object({ author: RoomName.author });
type AuthorQuery = z.infer<typeof AuthorQuery>;

const ListQuery = z.object({
  ...RoomName,
  room: RoomName.room.optional(),
  dropped: z.stringbool().default(false).describe('List the dropped entries instead'),
});
const NewEntry = z
  .strictObject({
    scope: Scope,
    text,
    pinned: z.boolean().default(false),
    room: RoomName.room.optional(),
    author: RoomName.author,
  })
  .refine(({ scope, room }) => (scope === 'room') === (room !== undefined), {
    path: ['room'],
    error: 'goes with the scope "room", and with no other',
  })
  .meta({ examples: [{ scope: 'bot', text: 'Stock is counted on Fridays.' }] });
const EntryChanges = z.strictObject({ text, pinned: z.boolean(), reason: z.string().trim().min(1).max(200) }).partial();
const Reversal = z.strictObject({
  version: z.int().positive().max(1e9).optional().describe('Of the change to take back; by default the last'),
});

const State = z.object({
  version: z.int(),
  text: z.string(),
  pinned: z.boolean(),
  dropped: z.boolean(),
  sources: z.array(
    z.object({
      messageId: z.uuid().optional().describe('Missing where `author` wrote it by hand'),
      quote: z.string(),
      url: z.string(),
      author: z.string(),
      at: timestamp,
    }),
  ),
});
export const EntryView = z
  .object({
    id: z.uuid(),
    number: z.int().describe('What chat commands call it'),
    scope: Scope,
    ...State.shape,
  })
  .meta({ id: 'Entry' });
const MemoryView = z.object({
  items: z.array(EntryView),
  next: z.string().nullable(),
  scopes: z
    .array(z.object({ scope: Scope, characters: z.int(), limit: z.int(), mayChange: z.boolean() }))
    .describe('Those that apply there, with how full each is'),
});
const ChangeView = State.extend({
  action: z.enum(['add', 'edit', 'drop', 'pin', 'revert']),
  reason: z.string(),
  madeBy: z.enum(['review', 'agent', 'hand', 'recall']),
  memberId: z.uuid().nullable(),
  memberName: z.string().nullable(),
  turnId: z.uuid().nullable(),
  at: timestamp,
});

export type Shown<Stored> = Stored & { pinned: boolean; dropped: boolean; sources: Source[] };

export function shown<Stored extends Entry | Change>(stored: Stored, url: PublicUrl): Shown<Stored> {
  const sources = stored.sources.map((source) => ({ ...source, url: url.of(source.url) }));
  return { ...stored, sources, pinned: stored.isPinned, dropped: !stored.isLive };
}

@Controller('bots/:bot/memory')
@Needs('use', 'Bot')
export class MemoryController {
  constructor(
    private readonly memories: Memories,
    private readonly url: PublicUrl,
  ) {}

  @Get()
  @Answers('What a bot remembers in your direct chats or, with `room`, in that group', 200, MemoryView)
  async list(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: ListQuery }) query: z.infer<typeof ListQuery>,
  ): Promise<Page<Shown<Entry>> & { scopes: Fullness[] }> {
    const { entries, scopes } = await this.memories.list(actor, bot, query, !query.dropped);
    return { items: entries.map((entry) => shown(entry, this.url)), next: null, scopes };
  }

  @Post()
  @Answers('Add an entry by hand', 201, EntryView)
  async add(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: NewEntry }) entry: z.infer<typeof NewEntry>,
  ): Promise<Shown<Entry>> {
    return shown(await this.memories.add(actor, bot, entry), this.url);
  }

  @Patch(':id')
  @Answers('Edit, pin or unpin an entry', 200, EntryView)
  async update(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('entry') id: string,
    @Query({ schema: AuthorQuery }) { author }: AuthorQuery,
    @Body({ schema: EntryChanges }) { text: newText, pinned, reason }: z.infer<typeof EntryChanges>,
  ): Promise<Shown<Entry>> {
    const changed = await this.memories.change(actor, { bot, id, author }, async (hand, entry) =>
      hand.pin(newText === undefined ? entry : await hand.edit(entry, newText, reason), pinned ?? entry.isPinned),
    );
    return shown(changed, this.url);
  }

  @Delete(':id')
  @Answers('Drop an entry. Its history and the logs stay.', 204)
  async drop(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('entry') id: string,
    @Query({ schema: AuthorQuery }) { author }: AuthorQuery,
  ): Promise<void> {
    await this.memories.change(actor, { bot, id, author }, (hand, entry) => hand.drop(entry));
  }

  @Get(':id/changes')
  @Answers('An entry as each change left it, oldest first', 200, listOf(ChangeView))
  async changes(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('entry') id: string,
    @Query({ schema: AuthorQuery }) { author }: AuthorQuery,
  ): Promise<Page<Shown<Change>>> {
    return {
      items: (await this.memories.history(actor, { bot, id, author })).map((change) => shown(change, this.url)),
      next: null,
    };
  }

  @Post(':id/revert')
  @Answers('Put an entry back as it was before a change', 200, EntryView)
  async revert(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('entry') id: string,
    @Query({ schema: AuthorQuery }) { author }: AuthorQuery,
    @Body({ schema: Reversal }) { version }: z.infer<typeof Reversal>,
  ): Promise<Shown<Entry>> {
    return shown(
      await this.memories.change(actor, { bot, id, author }, (hand, entry) => hand.revert(entry, version)),
      this.url,
    );
  }
}
