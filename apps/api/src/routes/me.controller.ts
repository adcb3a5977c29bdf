import { Body, Controller, Delete, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { type Page, PublicUrl } from '#libs/foundation';
import { Actor, Credentials, type Member, Members } from '#libs/identity';
import { type Entry, OwnMemory } from '#libs/memory';
import { type Erasure, Erasures, Linking } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf } from '../http/shapes.js';
import { Confirmation, ErasureView } from './erasures.controller.js';
import { MemberView } from './members.controller.js';
import { EntryView, shown, type Shown } from './memory.controller.js';

const names = z.union([z.string(), z.array(z.string())]);
const Rule = z.object({
  action: names,
  subject: names,
  conditions: z.record(z.string(), z.unknown()).optional(),
  inverted: z.boolean().optional(),
});
const Me = MemberView.extend({
  hasPassword: z.boolean(),
  hasChatIdentity: z.boolean(),
  abilities: z.array(Rule).describe('The CASL rules by which the API judges you'),
});
const LinkCode = z
  .strictObject({ code: z.string().trim().min(1).max(100).describe('What `/link` gave in a direct chat') })
  .meta({ examples: [{ code: 'ABCDE-FGHJK' }] });

@Controller('me')
@Needs('read', 'Member')
export class MeController {
  constructor(
    private readonly members: Members,
    private readonly credentials: Credentials,
    private readonly linking: Linking,
    private readonly memory: OwnMemory,
    private readonly erasures: Erasures,
    private readonly url: PublicUrl,
  ) {}

  @Get()
  @Answers('The member whose token this is', 200, Me)
  async me(@CurrentActor() actor: Actor): Promise<Member> {
    return Object.assign({ abilities: actor.ability.rules }, actor.member, await this.members.waysIn(actor));
  }

  @Post('sign-in-links')
  @Answers(
    'A link that signs a browser or a terminal in as you. It works once, for 10 minutes.',
    201,
    z.object({ url: z.string() }),
  )
  async signInLink(@CurrentActor() actor: Actor): Promise<{ url: string }> {
    return { url: this.url.withCode('sign-in', await this.credentials.createSignInLink(actor)) };
  }

  @Post('chat-identities')
  @Answers('Join a chat identity to your account, with its direct chats and memory', 204)
  link(@CurrentActor() actor: Actor, @Body({ schema: LinkCode }) { code }: z.infer<typeof LinkCode>): Promise<void> {
    return this.linking.link(actor, code);
  }

  @Get('memory')
  @Answers(
    'What bots remember about you: your own scope, and entries elsewhere that rest on your words',
    200,
    listOf(EntryView),
  )
  async remembered(@CurrentActor() actor: Actor): Promise<Page<Shown<Entry>>> {
    return { items: (await this.memory.list(actor)).map((entry) => shown(entry, this.url)), next: null };
  }

  @Delete('memory/:id')
  @Answers('Drop one of those entries', 204)
  withdraw(@CurrentActor() actor: Actor, @IdOf('entry') id: string): Promise<void> {
    return this.memory.withdraw(actor, id);
  }

  @Post('memory/:id/erase')
  @Answers('Erase an entry of your own scope, with its sources and the logs that have seen it', 202, ErasureView)
  async erase(
    @CurrentActor() actor: Actor,
    @IdOf('entry') id: string,
    @Body({ schema: Confirmation.pick({ confirm: true }).meta({ examples: [{ confirm: true }] }) })
    _confirmation: object,
  ): Promise<Erasure> {
    return this.erasures.get(actor, await this.memory.erase(actor, id));
  }
}
