import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { mapPage, type Page, slug } from '#libs/foundation';
import { Actor } from '#libs/identity';
import {
  Auth,
  AuthName,
  Description,
  type GrantedIntegration,
  innerUrlOf,
  IntegrationKind,
  Integrations,
  IntegrationSlug,
  IntegrationUrl,
  Policy,
  Secret,
} from '#libs/integrations';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, SlugOf } from '../http/shapes.js';

const Changes = z
  .strictObject({
    description: Description.describe('What it is for and how to use it, in words that the agent is given'),
    url: IntegrationUrl.describe(
      "An API's base address, an MCP server's endpoint, or a database's postgres:// or mysql:// address",
    ),
    auth: Auth.describe('How the secret is sent; `bearer` by default'),
    authName: AuthName.nullable().describe('The header, the query parameter or the user name'),
    secret: Secret.describe('Never shown again'),
    policy: Policy.describe(
      "For an API's requests other than GET, HEAD and OPTIONS, or for tools with no policy of their own; `ask` by default",
    ),
    toolPolicies: z
      .record(z.string().max(128), Policy.nullable())
      .describe("By the tools' names. Others keep theirs, and null goes back to `policy`."),
    bots: z.array(slug).max(1000).describe('The slugs of all the bots that may use it'),
  })
  .partial();
const NewIntegration = Changes.required({ url: true })
  .extend({ slug: IntegrationSlug, kind: IntegrationKind })
  .meta({ examples: [{ slug: 'crm', kind: 'http', url: 'https://crm.example/v1', secret: 'example-key', bots: [] }] });

const IntegrationView = z
  .object({
    id: z.uuid(),
    slug: z.string(),
    kind: IntegrationKind,
    description: z.string(),
    url: z.string(),
    sandboxUrl: z.string().describe('Where skills and scripts reach it'),
    auth: Auth,
    authName: z.string().nullable(),
    policy: Policy,
    tools: z.array(
      z.object({
        name: z.string(),
        description: z.string(),
        isReadOnly: z.boolean().describe("By the server's own word"),
        policy: Policy.nullable(),
      }),
    ),
    bots: z.array(z.string()),
  })
  .meta({ id: 'Integration' });
type IntegrationView = z.infer<typeof IntegrationView>;
const CheckView = z.object({
  status: z.int().nullable().describe("Of a GET of an API's base address"),
  integration: IntegrationView,
});

function viewOf(integration: GrantedIntegration): IntegrationView {
  const { id, slug, kind, description, url, auth, authName, policy, tools, bots } = integration;
  return { id, slug, kind, description, url, sandboxUrl: innerUrlOf(integration), auth, authName, policy, tools, bots };
}

@Controller('integrations')
export class IntegrationsController {
  constructor(private readonly integrations: Integrations) {}

  @Post()
  @Needs('create', 'Integration')
  @Answers(
    'Add an integration. An MCP server is asked for its tools, and a database for the rights of its account.',
    201,
    IntegrationView,
  )
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewIntegration }) fields: z.infer<typeof NewIntegration>,
  ): Promise<IntegrationView> {
    return viewOf(await this.integrations.create(actor, fields));
  }

  @Get()
  @Needs('read', 'Integration')
  @Answers('List the integrations', 200, listOf(IntegrationView))
  async list(
    @CurrentActor() actor: Actor,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<IntegrationView>> {
    return mapPage(await this.integrations.list(actor, page), viewOf);
  }

  @Get(':integration')
  @Needs('read', 'Integration')
  @Answers('An integration', 200, IntegrationView)
  async get(@CurrentActor() actor: Actor, @SlugOf('integration') integration: string): Promise<IntegrationView> {
    return viewOf(await this.integrations.get(actor, integration));
  }

  @Patch(':integration')
  @Needs('update', 'Integration')
  @Answers('Change an integration or who has it. It holds from the next call on.', 200, IntegrationView)
  async update(
    @CurrentActor() actor: Actor,
    @SlugOf('integration') integration: string,
    @Body({ schema: Changes }) changes: z.infer<typeof Changes>,
  ): Promise<IntegrationView> {
    return viewOf(await this.integrations.update(actor, integration, changes));
  }

  @Post(':integration/check')
  @Needs('update', 'Integration')
  @Answers("Try an integration's secret, and take in an MCP server's tools as they are now", 200, CheckView)
  async check(
    @CurrentActor() actor: Actor,
    @SlugOf('integration') integration: string,
  ): Promise<z.infer<typeof CheckView>> {
    const { status, ...checked } = await this.integrations.check(actor, integration);
    return { status, integration: viewOf(checked) };
  }

  @Delete(':integration')
  @Needs('delete', 'Integration')
  @Answers('Remove an integration, with its secret', 204)
  remove(@CurrentActor() actor: Actor, @SlugOf('integration') integration: string): Promise<void> {
    return this.integrations.remove(actor, integration);
  }
}
