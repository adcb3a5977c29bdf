import { Body, Controller, Delete, Get, Post, Query, type StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { HeldWork } from '#libs/turns';
import { HoldReason, Holds } from '#libs/workspaces';
import { CurrentActor, Needs } from '../http/access.js';
import { download, FilePath, GivesFile } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, SlugOf } from '../http/shapes.js';

const HoldView = z.object({
  id: z.uuid(),
  turnId: z.uuid(),
  requesterId: z.uuid(),
  reason: HoldReason,
  paths: z.array(z.string()),
});
const Release = z.strictObject({
  overwrite: z.boolean().default(false).describe('Where later work conflicts, replace it with the held version'),
});

@Controller('workspaces/:workspace/holds')
@Needs('use', 'Bot')
export class HoldsController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly holds: Holds,
    private readonly held: HeldWork,
  ) {}

  @Get()
  @Answers('List your work that did not land and, for maintainers, changes to protected files', 200, listOf(HoldView))
  async list(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<z.infer<typeof HoldView>>> {
    return this.holds.list(await this.access.visit(actor, workspace), page);
  }

  @Get(':id/files/*path')
  @GivesFile()
  @Answers("A file's bytes as held", 200)
  async read(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('hold') id: string,
    @FilePath() path: string,
  ): Promise<StreamableFile> {
    return download(await this.holds.readFile(await this.access.visit(actor, workspace), id, path));
  }

  @Get(':id/diff')
  @Answers('What held work would change, as a unified diff of at most 1 MB', 200, z.object({ diff: z.string() }))
  async diff(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('hold') id: string,
  ): Promise<{ diff: string }> {
    return { diff: await this.holds.diff(await this.access.visit(actor, workspace), id) };
  }

  @Post(':id/release')
  @Answers(
    'Put held work on `main`',
    200,
    z.object({
      commit: z.string(),
      isPrivate: z
        .boolean()
        .describe(
          "True where a stopped turn's private work has joined its conversation's other private work, and not `main`",
        ),
    }),
  )
  async release(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('hold') id: string,
    @Body({ schema: Release }) { overwrite }: z.infer<typeof Release>,
  ): Promise<{ commit: string; isPrivate: boolean }> {
    return this.held.releaseFor(actor, await this.access.visit(actor, workspace), id, overwrite);
  }

  @Delete(':id')
  @Answers('Discard held work', 204)
  async discard(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('hold') id: string,
  ): Promise<void> {
    await this.held.discardFor(actor, await this.access.visit(actor, workspace), id);
  }
}
