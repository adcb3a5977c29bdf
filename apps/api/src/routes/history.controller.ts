import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { type Citation, Citations } from '#libs/conversations';
import { type Page, PublicUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { History, SearchWords } from '#libs/memory';
import { Histories, type SessionRecord } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, RoomName, SlugOf, timestamp } from '../http/shapes.js';

const SearchQuery = z.object({
  ...RoomName,
  q: SearchWords.meta({ examples: ['teapots'] }),
  limit: z.coerce.number().int().min(1).max(1000).default(10),
});
const SessionsQuery = PageQuery.extend(RoomName);

const Hit = z.object({ messageId: z.uuid(), text: z.string(), author: z.string(), sentAt: timestamp, url: z.string() });
type Hit = Citation & { messageId: string; author: string };

export const SessionView = z.object({
  id: z.uuid(),
  number: z.int().describe('What `/sessions` calls it. It stays the same when Workmate renews a session.'),
  previous: z.uuid().nullable().describe('The session that it follows'),
  closedBecause: z.string().nullable(),
  summary: z.string().nullable().describe('The summary or hand-off note that it left'),
  contextTokens: z.int(),
  turnIds: z.array(z.uuid()),
  createdAt: timestamp,
});

@Controller()
@Needs('use', 'Bot')
export class HistoryController {
  constructor(
    private readonly history: History,
    private readonly citations: Citations,
    private readonly histories: Histories,
    private readonly url: PublicUrl,
  ) {}

  @Get('bots/:bot/search')
  @Answers('Search what was said in a room, best first', 200, listOf(Hit))
  async search(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: SearchQuery }) query: z.infer<typeof SearchQuery>,
  ): Promise<Page<Hit>> {
    const found = await this.history.searchFor(actor, bot, query, query.q, query.limit);
    return { items: found.map((message) => this.hitOf(message)), next: null };
  }

  @Get('messages/:id')
  @Answers('One message, as a source or a hit links to it', 200, Hit.extend({ conversationId: z.uuid() }))
  async message(@CurrentActor() actor: Actor, @IdOf('message') id: string): Promise<Hit> {
    return this.hitOf(await this.citations.get(actor, id));
  }

  @Get('bots/:bot/sessions')
  @Answers("A room's sessions, oldest first", 200, listOf(SessionView))
  sessions(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: SessionsQuery }) query: z.infer<typeof SessionsQuery>,
  ): Promise<Page<SessionRecord>> {
    return this.histories.sessionsOfRoom(actor, bot, query, query);
  }

  private hitOf(message: Citation): Hit {
    return { ...message, messageId: message.id, author: message.authorName, url: this.url.of(message.url) };
  }
}
