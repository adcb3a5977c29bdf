import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { type Hit, Knowledge, Problem, PROBLEM_WORDS, type Source, Sources } from '#libs/knowledge';
import { SearchWords } from '#libs/memory';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, SlugOf, timestamp } from '../http/shapes.js';

const StandingView = z.object({
  isCurrent: z.boolean().describe('False while new files are still being read'),
  readFiles: z.int(),
  problems: z.array(z.object({ path: z.string(), problem: Problem, message: z.string() })).describe('At most 1,000'),
});
const SearchQuery = z.object({
  q: SearchWords.meta({ examples: ['travel'] }),
  limit: z.coerce.number().int().min(1).max(100).default(10),
});
const HitView = z.object({ path: z.string(), place: z.string(), text: z.string(), url: z.string() });
const NewSource = z
  .strictObject({
    url: z
      .string()
      .trim()
      .regex(/^\P{C}{1,2000}$/u, 'must be a link')
      .describe('Of a Feishu folder, a wiki, or a page with those below it'),
  })
  .meta({ examples: [{ url: 'https://acme.feishu.cn/wiki/space/7000000000000000001' }] });
const SourceView = z
  .object({
    id: z.uuid(),
    url: z.string(),
    title: z.string(),
    folder: z.string(),
    documents: z.int(),
    problem: z.string().nullable(),
    syncedAt: timestamp.nullable(),
    isSyncing: z.boolean(),
  })
  .meta({ id: 'KnowledgeSource' });

@Controller('workspaces/:workspace/knowledge')
export class KnowledgeController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly knowledge: Knowledge,
    private readonly sources: Sources,
  ) {}

  @Get()
  @Needs('use', 'Bot')
  @Answers('How much of `knowledge/` can be searched, and why the rest cannot', 200, StandingView)
  async standing(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
  ): Promise<z.infer<typeof StandingView>> {
    const { problems, ...standing } = await this.knowledge.standing(await this.access.visit(actor, workspace));
    return { ...standing, problems: problems.map((each) => ({ ...each, message: PROBLEM_WORDS[each.problem] })) };
  }

  @Get('search')
  @Needs('use', 'Bot')
  @Answers('Search `knowledge/`, best first. It waits up to 30 seconds for new files to be read.', 200, listOf(HitView))
  async search(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: SearchQuery }) { q, limit }: z.infer<typeof SearchQuery>,
  ): Promise<Page<Hit>> {
    return { items: await this.knowledge.search(await this.access.visit(actor, workspace), q, limit), next: null };
  }

  @Get('sources')
  @Needs('use', 'Bot')
  @Answers('List the folders and wikis that are kept in step with it', 200, listOf(SourceView))
  async list(@CurrentActor() actor: Actor, @SlugOf('workspace') workspace: string): Promise<Page<Source>> {
    return { items: await this.sources.list(await this.access.visit(actor, workspace)), next: null };
  }

  @Post('sources')
  @Needs('create', 'Integration')
  @Answers(
    'Keep a Feishu folder or wiki in step with it. All who may read the workspace can read the copies.',
    201,
    SourceView,
  )
  async add(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Body({ schema: NewSource }) { url }: z.infer<typeof NewSource>,
  ): Promise<Source> {
    return this.sources.add(await this.access.visit(actor, workspace), url);
  }

  @Post('sources/:id/sync')
  @Needs('update', 'Bot')
  @Answers('Sync it now, and not within the hour', 204)
  async sync(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('source') id: string,
  ): Promise<void> {
    await this.sources.syncSoon(await this.access.visit(actor, workspace, 'update'), id);
  }

  @Delete('sources/:id')
  @Needs('delete', 'Integration')
  @Answers('Stop keeping it in step. Its copies leave `main`, and stay in the history.', 204)
  async remove(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @IdOf('source') id: string,
  ): Promise<void> {
    await this.sources.remove(await this.access.visit(actor, workspace), id);
  }
}
