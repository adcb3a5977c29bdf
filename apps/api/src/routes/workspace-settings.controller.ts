import { Body, Controller, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import { storableText } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Secret } from '#libs/integrations';
import { Forge, Upstreams, type Visit, Workspaces } from '#libs/workspaces';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { SlugOf } from '../http/shapes.js';

const Changes = z
  .strictObject({
    setUp: z
      .string()
      .overwrite((typed) => storableText(typed).replaceAll('\r\n', '\n'))
      .trim()
      .max(4000)
      .nullable()
      .describe('A shell command that makes a checkout ready for work, such as `npm ci`'),
    token: Secret.nullable().describe('For the repository that it follows. Never shown again.'),
  })
  .partial()
  .meta({ examples: [{ setUp: 'npm ci' }] });

const SettingsView = z.object({
  setUp: z.string().nullable(),
  upstream: z
    .object({
      forge: Forge,
      url: z.string(),
      branch: z.string(),
      hasToken: z.boolean(),
      problem: z.string().nullable(),
      syncedAt: z.string(),
      isSyncing: z.boolean(),
    })
    .nullable(),
});
type SettingsView = z.infer<typeof SettingsView>;

@Controller('workspaces/:workspace')
export class WorkspaceSettingsController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly workspaces: Workspaces,
    private readonly upstreams: Upstreams,
  ) {}

  @Get('settings')
  @Needs('use', 'Bot')
  @Answers("A workspace's set-up command, and the repository that it follows", 200, SettingsView)
  async get(@CurrentActor() actor: Actor, @SlugOf('workspace') workspace: string): Promise<SettingsView> {
    return this.viewOf(await this.access.visit(actor, workspace));
  }

  @Patch('settings')
  @Needs('update', 'Bot')
  @Answers('Change them. A token is tried before it is stored.', 200, SettingsView)
  async update(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Body({ schema: Changes }) { setUp, token }: z.infer<typeof Changes>,
  ): Promise<SettingsView> {
    const visit = await this.access.visit(actor, workspace, 'update');
    const { tenantId, workspaceId } = visit;
    const { git } = this.workspaces.repository(tenantId, workspaceId);
    if (token !== undefined) await this.upstreams.setToken(tenantId, workspaceId, git, token || undefined);
    if (setUp !== undefined) await this.workspaces.setSetUp(tenantId, workspaceId, setUp || null);
    return this.viewOf(visit);
  }

  @Post('upstream/sync')
  @Needs('update', 'Bot')
  @Answers('Follow its repository now, and not within five minutes', 204)
  async sync(@CurrentActor() actor: Actor, @SlugOf('workspace') workspace: string): Promise<void> {
    const { tenantId, workspaceId } = await this.access.visit(actor, workspace, 'update');
    await this.upstreams.syncSoon(tenantId, workspaceId);
  }

  private async viewOf({ tenantId, workspaceId }: Visit): Promise<SettingsView> {
    const { setUp, upstream } = await this.workspaces.settings(tenantId, workspaceId);
    return { setUp, upstream: upstream && { ...upstream, hasToken: upstream.sealedToken !== null } };
  }
}
