import { Body, Controller, Delete, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import { type Connector, Connectors, type Pairing } from '#libs/connectors';
import { type Page, PublicUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Description } from '#libs/runtimes';
import { CurrentActor, ForAnyone, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, SlugOf, timestamp } from '../http/shapes.js';

const Sharing = z
  .strictObject({
    isShared: z.boolean().describe('Whether all who may use the bot can set it to work, or only its owner'),
  })
  .meta({ examples: [{ isShared: true }] });
const ConnectorView = z
  .object({
    id: z.uuid(),
    runtime: z.string().describe("What the bot's `runtime` is set to, for it to work there"),
    isSeated: z.boolean().describe("Whether it is the bot's runtime now"),
    ownerId: z.uuid(),
    ownerName: z.string(),
    description: Description.nullable(),
    ...Sharing.shape,
    isOnline: z.boolean(),
    seenAt: timestamp.nullable(),
  })
  .meta({ id: 'Connector' });
const CodeView = z.object({ id: z.uuid(), code: z.string(), command: z.string(), expiresAt: timestamp });
const NewPairing = z.object({ code: z.string().max(200), protocol: z.int(), description: Description }).meta({
  examples: [
    {
      code: 'ABCD-EFGH-JKMN-PQRS',
      protocol: 1,
      description: {
        machine: 'laptop',
        agent: 'acp-agent',
        isKnown: false,
        tier: 'auto',
        asks: false,
        login: 'own',
        place: 'workspace',
        isContained: false,
      },
    },
  ],
});
const PairingView = z.object({
  id: z.uuid(),
  bot: z.string(),
  secret: z.string().describe('Shown once'),
  obstacle: z.string().optional().describe("Why it is not the bot's runtime yet"),
});

@Controller()
export class ConnectorsController {
  constructor(
    private readonly connectors: Connectors,
    private readonly publicUrl: PublicUrl,
  ) {}

  @Post('bots/:bot/connectors')
  @Needs('use', 'Bot')
  @Answers(
    'Get a code with which to connect an agent on your own machine. It works once, for 30 minutes.',
    201,
    CodeView,
  )
  async add(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<z.input<typeof CodeView>> {
    const added = await this.connectors.add(actor, bot);
    return { ...added, command: `workmate connect ${this.publicUrl.of('/').slice(0, -1)} ${added.code}` };
  }

  @Get('bots/:bot/connectors')
  @Needs('read', 'Bot')
  @Answers('List the agents that people have connected to a bot', 200, listOf(ConnectorView))
  async list(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<Page<Connector>> {
    return { items: await this.connectors.list(actor, bot), next: null };
  }

  @Patch('connectors/:id')
  @Needs('use', 'Bot')
  @Answers('Open your agent to others, or close it', 200, ConnectorView)
  share(
    @CurrentActor() actor: Actor,
    @IdOf('connector') id: string,
    @Body({ schema: Sharing }) { isShared }: z.infer<typeof Sharing>,
  ): Promise<Connector> {
    return this.connectors.share(actor, id, isShared);
  }

  @Delete('connectors/:id')
  @Needs('use', 'Bot')
  @Answers("Revoke a connector's credential or its code, as its owner or a maintainer of its bot", 204)
  revoke(@CurrentActor() actor: Actor, @IdOf('connector') id: string): Promise<void> {
    return this.connectors.revoke(actor, id);
  }

  @Post('connectors/pairings')
  @ForAnyone()
  @Answers('For `workmate connect`: exchange a code for a credential', 201, PairingView)
  pair(@Body({ schema: NewPairing }) { code, protocol, description }: z.infer<typeof NewPairing>): Promise<Pairing> {
    return this.connectors.pair(code, protocol, description);
  }
}
