import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { WorkspaceAccess, type WorkspaceListing } from '#libs/bots';
import { httpUrl, mapPage, type Page, PublicUrl, slug } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { FileChange } from '#libs/turn-view';
import { type Commit, commitOf, type FolderEntry, folderOf, Forge, historyOf, Workspaces } from '#libs/workspaces';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, NumberedPageQuery, PageQuery, SlugOf, timestamp } from '../http/shapes.js';

const oneLine = z
  .string()
  .trim()
  .regex(/^\P{C}{1,1000}$/u, 'must be one line');

const NewWorkspace = z
  .strictObject({
    slug,
    url: httpUrl.optional().describe('A git repository to import, with its history. Without it, the template serves.'),
    branch: z
      .string()
      .trim()
      .regex(/^[^\s\p{C}~^:?*[\\]{1,250}$/u, "must be a branch's name")
      .optional(),
    username: oneLine.optional(),
    password: oneLine.optional().describe('Or a token. It is stored only with `forge`.'),
    forge: Forge.optional().describe(
      'With it the workspace follows the repository, and work is handed in by pull requests',
    ),
  })
  .refine(({ url, forge }) => url ?? !forge, { path: ['url'], error: 'is needed with forge' })
  .meta({ examples: [{ slug: 'handbook' }] });

const path = z.string().default('');
const FolderQuery = NumberedPageQuery.extend({ path });
const HistoryQuery = PageQuery.extend({ path, after: z.string().optional().describe('The `next` of the page before') });

const WorkspaceView = z
  .object({ id: z.uuid(), slug: z.string(), bots: z.array(z.string()), mayChange: z.boolean(), gitUrl: z.string() })
  .meta({ id: 'Workspace' });
type WorkspaceView = z.infer<typeof WorkspaceView>;
const FolderEntryView = z.object({ name: z.string(), kind: z.enum(['folder', 'file']), size: z.int().nullable() });
const CommitView = z.object({ id: z.string(), author: z.string(), subject: z.string(), at: timestamp });

@Controller('workspaces')
@Needs('use', 'Bot')
export class WorkspacesController {
  constructor(
    private readonly access: WorkspaceAccess,
    private readonly workspaces: Workspaces,
    private readonly url: PublicUrl,
  ) {}

  @Get()
  @Answers('List the workspaces that you may read', 200, listOf(WorkspaceView))
  async list(
    @CurrentActor() actor: Actor,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<WorkspaceView>> {
    return mapPage(await this.access.list(actor, page), (listing) => this.viewOf(listing));
  }

  @Post()
  @Needs('create', 'Bot')
  @Answers('Make a workspace, or import one of up to 500 MB from a git URL', 201, WorkspaceView)
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewWorkspace }) { slug: wanted, url, ...access }: z.infer<typeof NewWorkspace>,
  ): Promise<WorkspaceView> {
    const { id } = await this.workspaces.create(
      actor.tenantId,
      actor.member.id,
      wanted,
      url ? { url, ...access } : undefined,
    );
    return this.viewOf({ id, slug: wanted, bots: [], mayChange: true });
  }

  @Get(':workspace/folder')
  @Answers('What is in one folder on `main`, folders first', 200, listOf(FolderEntryView))
  async folder(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: FolderQuery }) query: z.infer<typeof FolderQuery>,
  ): Promise<Page<FolderEntry>> {
    return folderOf(await this.access.open(actor, workspace, 'use'), query.path, query);
  }

  @Get(':workspace/commits')
  @Answers('The history of `main`, or of one path in it, newest first', 200, listOf(CommitView))
  async history(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Query({ schema: HistoryQuery }) query: z.infer<typeof HistoryQuery>,
  ): Promise<Page<Commit>> {
    return historyOf(await this.access.open(actor, workspace, 'use'), query.path, query);
  }

  @Get(':workspace/commits/:commit')
  @Answers(
    'A commit, with a unified diff of at most 1 MB',
    200,
    CommitView.extend({ files: z.array(FileChange), diff: z.string() }),
  )
  async commit(
    @CurrentActor() actor: Actor,
    @SlugOf('workspace') workspace: string,
    @Param('commit') id: string,
  ): Promise<Commit> {
    return commitOf(await this.access.open(actor, workspace, 'use'), id);
  }

  private viewOf(listing: WorkspaceListing): WorkspaceView {
    return { ...listing, gitUrl: this.url.of(`/git/${listing.slug}.git`) };
  }
}
