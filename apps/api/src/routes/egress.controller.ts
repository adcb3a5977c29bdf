import { Body, Controller, Get, Patch, Query } from '@nestjs/common';
import { z } from 'zod';
import { type Page, slug, storableText } from '#libs/foundation';
import {
  ConnectionOutcome,
  type ConnectionRecord,
  Egress,
  HOST_PRESETS,
  HostList,
  type HostRules,
  Objection,
  Permit,
  PresetName,
} from '#libs/gateway';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, SlugOf, timestamp } from '../http/shapes.js';

const Others = z.enum(['ask', 'deny']).describe('What happens at a host that is not listed');

const RulesChanges = z
  .strictObject({
    hosts: HostList.describe(
      'Replaces the list. `example.com` (ports 80 and 443), `*.example.com` or `example.com:8443`',
    ),
    presets: z.array(z.string().trim().toLowerCase().pipe(PresetName)).max(50),
    others: Others,
  })
  .partial()
  .meta({ examples: [{ hosts: ['docs.example.com'], presets: ['npm'] }] });
const RulesView = z.object({ hosts: z.array(z.string()), presets: z.array(PresetName), others: Others });

const PresetView = z.object({ name: PresetName, title: z.string(), hosts: z.array(z.string()) });

const ConnectionQuery = PageQuery.extend({
  bot: slug.optional(),
  turnId: z.uuid().optional(),
  outcome: ConnectionOutcome.optional(),
  host: z
    .string()
    .max(2000)
    .overwrite((typed) =>
      storableText(typed)
        .trim()
        .toLowerCase()
        .replace(/^\w+:\/\/|\.?(:\d+)?(\/.*)?$/g, ''),
    )
    .optional()
    .describe('A part of the name'),
});
const ConnectionView = z.object({
  id: z.uuid(),
  bot: z.string(),
  turnId: z.uuid(),
  host: z.string(),
  port: z.int(),
  integration: z.string().nullable().describe('Set where it is a call to an integration'),
  outcome: ConnectionOutcome.describe('`failed` was allowed, but the server could not be reached or broke off'),
  reason: z.enum([...Permit.options, ...Objection.options]),
  sent: z.number().describe('Bytes, known when it has ended'),
  received: z.number(),
  startedAt: timestamp,
  endedAt: timestamp.nullable(),
});

@Controller()
export class EgressController {
  constructor(private readonly egress: Egress) {}

  @Get('host-presets')
  @Needs('read', 'Bot')
  @Answers("Well-known registries' hosts, which a bot's list can take in by name", 200, listOf(PresetView))
  presets(): Page<z.infer<typeof PresetView>> {
    return { items: PresetName.options.map((name) => ({ name, ...HOST_PRESETS[name] })), next: null };
  }

  @Get('bots/:bot/egress')
  @Needs('read', 'Bot')
  @Answers('The hosts that a bot may connect to', 200, RulesView)
  rules(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<HostRules> {
    return this.egress.rules(actor, bot);
  }

  @Patch('bots/:bot/egress')
  @Needs('administer', 'Bot')
  @Answers("Change a bot's hosts. It holds from the next connection on, in running turns too.", 200, RulesView)
  change(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: RulesChanges }) changes: z.infer<typeof RulesChanges>,
  ): Promise<HostRules> {
    return this.egress.change(actor, bot, changes);
  }

  @Get('connections')
  @Needs('read', 'Connection')
  @Answers('What bots have connected to, or tried to, newest first', 200, listOf(ConnectionView))
  connections(
    @CurrentActor() actor: Actor,
    @Query({ schema: ConnectionQuery }) query: z.infer<typeof ConnectionQuery>,
  ): Promise<Page<ConnectionRecord>> {
    return this.egress.connections(actor, query);
  }
}
