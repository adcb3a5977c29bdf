import { Body, Controller, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Actor } from '#libs/identity';
import { Memories } from '#libs/memory';
import { type Erasure, Erasures } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, RoomName, SlugOf, timestamp } from '../http/shapes.js';

export const Confirmation = z
  .strictObject({
    confirm: z.literal(true, 'must be true: erasing cannot be undone, and takes logs with it'),
    author: RoomName.author,
  })
  .meta({ examples: [{ confirm: true }] });
type Confirmation = z.infer<typeof Confirmation>;

export const ErasureView = z.object({
  id: z.uuid(),
  conversations: z.int().describe('How many have seen it'),
  conversationsLeft: z.int().describe('It is complete at 0'),
  createdAt: timestamp,
});

@Controller()
export class ErasuresController {
  constructor(
    private readonly memories: Memories,
    private readonly erasures: Erasures,
  ) {}

  @Post('bots/:bot/memory/:id/erase')
  @Needs('use', 'Bot')
  @Answers('Erase an entry, its history, its sources, and the logs and sessions that have seen it', 202, ErasureView)
  async eraseEntry(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('entry') id: string,
    @Body({ schema: Confirmation }) { author }: Confirmation,
  ): Promise<Erasure> {
    return this.erasures.get(actor, await this.memories.erase(actor, { bot, id, author }));
  }

  @Post('members/:id/erase')
  @Needs('delete', 'Member')
  @Answers('Erase all that a person has said, with the memory, logs and sessions that hold it', 202, ErasureView)
  async erasePerson(
    @CurrentActor() actor: Actor,
    @IdOf('member') id: string,
    @Body({ schema: Confirmation }) { author }: Confirmation,
  ): Promise<Erasure> {
    return this.erasures.get(actor, await this.memories.erasePerson(actor, id, author));
  }

  @Get('erasures/:id')
  @Needs('use', 'Bot')
  @Answers('How far an erasure has come', 200, ErasureView)
  get(@CurrentActor() actor: Actor, @IdOf('erasure') id: string): Promise<Erasure> {
    return this.erasures.get(actor, id);
  }
}
