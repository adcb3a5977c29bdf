import { Controller, Get, Put, Query, Req, type StreamableFile } from '@nestjs/common';
import type { Request } from 'express';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { type WorkspaceRepository, Workspaces } from '#libs/workspaces';
import { CurrentActor, Needs } from '../http/access.js';
import { TakesFile } from '../http/body-reader.js';
import { download, FilePath, GivesFile, TakesPath } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, SlugOf } from '../http/shapes.js';

const FilesQuery = PageQuery.extend({ after: z.string().optional().describe('The `next` of the page before') });
const FileView = z.object({ path: z.string(), size: z.int() });

@Controller('workspaces/:workspace/files')
export class WorkspacesController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly workspaces: Workspaces,
  ) {}

  @Get()
  @Needs('use', 'Bot')
  @Answers('List the files on `main`', 200, listOf(FileView))
  async list(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: FilesQuery }) page: PageQuery,
  ): Promise<Page<z.infer<typeof FileView>>> {
    return (await this.open(actor, workspace, 'use')).listFiles(page);
  }

  @Get('*path')
  @Needs('use', 'Bot')
  @GivesFile()
  @Answers("A file's bytes on `main`", 200)
  async read(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @FilePath() path: string,
  ): Promise<StreamableFile> {
    const repository = await this.open(actor, workspace, 'use');
    return download(await repository.readFile(await repository.main(), path));
  }

  @Put('*path')
  @Needs('update', 'Bot')
  @TakesPath()
  @TakesFile()
  @Answers('Save the body, up to 50 MB, as a file on `main`', 200, z.object({ commit: z.string() }))
  async write(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @FilePath() path: string,
    @Req() request: Request<object, unknown, Buffer>,
  ): Promise<{ commit: string }> {
    const repository = await this.open(actor, workspace, 'update');
    const authorship = {
      author: actor.member.name,
      subject: `Save ${path}`,
      act: `upload ${newId()}`,
      trailers: { Member: actor.member.id },
    };
    return { commit: await repository.writeFile(path, request.body, authorship) };
  }

  private async open(actor: Actor, slug: string, action: 'use' | 'update'): Promise<WorkspaceRepository> {
    const { tenantId, workspaceId } = await this.access.visit(actor, slug, action);
    return this.workspaces.repository(tenantId, workspaceId);
  }
}
