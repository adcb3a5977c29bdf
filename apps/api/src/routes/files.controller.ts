import { Controller, Delete, Get, Put, Query, Req, Res, type StreamableFile } from '@nestjs/common';
import type { Request, Response } from 'express';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { KNOWLEDGE, Knowledge } from '#libs/knowledge';
import { type Authorship, Intake } from '#libs/workspaces';
import { CurrentActor, Needs } from '../http/access.js';
import { TakesFile } from '../http/body-reader.js';
import { download, FilePath, GivesFile, TakesPath } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, SlugOf } from '../http/shapes.js';

const FilesQuery = PageQuery.extend({ after: z.string().optional().describe('The `next` of the page before') });
const FileView = z.object({ path: z.string(), size: z.int() });

@Controller('workspaces/:workspace/files')
export class FilesController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly intake: Intake,
    private readonly knowledge: Knowledge,
  ) {}

  @Get()
  @Needs('use', 'Bot')
  @Answers('List the files on `main`', 200, listOf(FileView))
  async list(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: FilesQuery }) page: PageQuery,
  ): Promise<Page<z.infer<typeof FileView>>> {
    return (await this.access.open(actor, workspace, 'use')).listFiles(page);
  }

  @Get('*path')
  @Needs('use', 'Bot')
  @GivesFile()
  @Answers("A file's bytes on `main`", 200)
  async read(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @FilePath() path: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<StreamableFile> {
    const repository = await this.access.open(actor, workspace, 'use');
    const file = await repository.readFile(await repository.main(), path);
    if (file) response.set('etag', `"${file.version}"`);
    return download(file);
  }

  @Put('*path')
  @Needs('update', 'Bot')
  @TakesPath()
  @TakesFile()
  @Answers(
    'Save the body, up to 50 MB, as a file on `main`. It honours If-Match and `If-None-Match: *`.',
    200,
    z.object({ commit: z.string() }),
  )
  async write(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @FilePath() path: string,
    @Req() request: Request<object, unknown, Buffer>,
  ): Promise<{ commit: string }> {
    const repository = await this.access.open(actor, workspace, 'update');
    await this.intake.admitFile(actor.tenantId, path, request.body);
    const { 'if-match': seen, 'if-none-match': unwanted } = request.headers;
    // A proxy that compresses may have weakened the tag, or added to it.
    const replaces = unwanted === '*' ? null : seen === '*' ? undefined : (seen?.match(/[0-9a-f]{40}/)?.[0] ?? seen);
    const commit = await repository.writeFile(path, request.body, authorshipOf(actor, `Save ${path}`), replaces);
    await this.noticeChange(actor, workspace, path);
    return { commit };
  }

  @Delete('*path')
  @Needs('update', 'Bot')
  @TakesPath()
  @Answers('Remove a file from `main`. Its history stays.', 200, z.object({ commit: z.string() }))
  async remove(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @FilePath() path: string,
  ): Promise<{ commit: string }> {
    const repository = await this.access.open(actor, workspace, 'update');
    const commit = await repository.removeFile(path, authorshipOf(actor, `Remove ${path}`));
    await this.noticeChange(actor, workspace, path);
    return { commit };
  }

  /** So that the first search need not wait for the file to be read. */
  private async noticeChange(actor: Actor, workspace: string, path: string): Promise<void> {
    if (path.startsWith(`${KNOWLEDGE}/`)) await this.knowledge.notice(await this.access.visit(actor, workspace));
  }
}

function authorshipOf({ member }: Actor, subject: string): Authorship {
  return { author: member.name, subject, act: `upload ${newId()}`, trailers: { Member: member.id } };
}
