import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import {
  CONFIG,
  type Config,
  isUniqueViolation,
  notFound,
  Outbound,
  packageFile,
  Refusal,
  slugTaken,
} from '#libs/foundation';
import { bytesOnDisk } from '#libs/storage';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { ConversationRepository } from './conversation-repository.js';
import { importInto, type Origin } from './importing.js';
import { Intake } from './intake.js';
import { packWorkspace } from './packing.js';
import { Remote } from './remote.js';
import { SetUpCache } from './set-up-cache.js';
import { StoredWorkspace, workspacesFolder } from './stored-workspace.js';
import { takeIn } from './upstream/following.js';
import { cloneUrlOf, settingsOf, type WorkspaceSettings } from './upstream/upstream.js';
import { Upstreams } from './upstream/upstreams.js';
import type { WorkspaceRepository } from './workspace-repository.js';
import { Workspace } from './workspace.entity.js';

const PLAIN_TEMPLATE = packageFile('templates/workspace');

export async function findWorkspace(tx: TenantTx, slug: string): Promise<Workspace> {
  const workspace = await tx.manager.findOneBy(Workspace, { slug });
  if (!workspace) throw notFound('workspace');
  return workspace;
}

/** Folders are named by ids, never by anything that a person chose. */
@Injectable()
export class Workspaces {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly outbound: Outbound,
    private readonly intake: Intake,
    private readonly upstreams: Upstreams,
  ) {}

  /** Makes it from the template if there is none by that slug. */
  async ensure(tx: TenantTx, slug: string): Promise<Workspace> {
    const id = newId();
    const inserted = await tx.rows(
      'insert into workspace (id, slug) values ($1, $2) on conflict do nothing returning id',
      [id, slug],
    );
    if (inserted.length === 0) return findWorkspace(tx, slug);
    await this.repository(tx.tenantId, id).create(PLAIN_TEMPLATE, {
      author: 'Workmate',
      subject: 'Start the workspace',
      act: `workspace ${id}`,
    });
    return { id, slug };
  }

  /** From the template, or with the history of `origin`. Nothing stays behind if it fails. */
  async create(tenantId: string, memberId: string, slug: string, origin?: Origin): Promise<Workspace> {
    if (await this.db.run(tenantId, (tx) => tx.manager.existsBy(Workspace, { slug })))
      throw slugTaken('workspace', slug);
    if (!origin) return this.db.run(tenantId, (tx) => this.ensure(tx, slug));
    const id = newId();
    const { forge, branch, password } = origin;
    const followed = forge && { forge, url: cloneUrlOf(forge, origin.url), followsDefault: !branch };
    const remote = followed ? this.upstreams.remoteFor(followed, password) : new Remote(origin, this.outbound);
    try {
      const repository = this.repository(tenantId, id);
      await repository.createEmpty();
      await importInto(repository, remote, branch);
      const { git } = repository;
      await this.intake.admitCommits(tenantId, { git, folder: git.folder, tip: await repository.main() });
      const name = followed && (branch ?? (await remote.tipOf(git))?.branch);
      if (followed && !name)
        throw new Refusal('invalid', 'import_no_branch', 'branch: the repository has no default one.');
      if (name) await takeIn(repository, await repository.main(), name);
      await this.db.run(tenantId, async (tx) => {
        await tx.manager.insert(Workspace, { id, slug });
        if (followed && name) await this.upstreams.add(tx, id, { ...followed, branch: name }, password);
        await record(tx, {
          action: 'workspace_imported',
          actorId: memberId,
          data: { workspace: slug, url: origin.url },
        });
      });
      return { id, slug };
    } catch (error) {
      await rm(this.stored(tenantId, id).folder, { recursive: true, force: true, maxRetries: 3 });
      throw isUniqueViolation(error) ? slugTaken('workspace', slug) : error;
    }
  }

  /** With a bot's template. No file of anyone's own is replaced. */
  furnish(tenantId: string, workspaceId: string, folders: string[], template: string): Promise<void> {
    const authorship = { author: 'Workmate', subject: `Add the template ${template}`, act: `template ${newId()}` };
    return this.repository(tenantId, workspaceId).furnish(folders, PLAIN_TEMPLATE, authorship);
  }

  settings(tenantId: string, workspaceId: string): Promise<WorkspaceSettings> {
    return this.db.run(tenantId, (tx) => settingsOf(tx, workspaceId));
  }

  /** Null takes it away. */
  async setSetUp(tenantId: string, workspaceId: string, command: string | null): Promise<void> {
    if (command) await this.intake.admitFile(tenantId, 'set-up', Buffer.from(command));
    await this.db.run(tenantId, (tx) =>
      tx.rows('update workspace set set_up = $2 where id = $1', [workspaceId, command]),
    );
  }

  setUpCache(tenantId: string, workspaceId: string): SetUpCache {
    return new SetUpCache(join(this.stored(tenantId, workspaceId).folder, 'set-up'));
  }

  repository(tenantId: string, workspaceId: string): WorkspaceRepository {
    return this.stored(tenantId, workspaceId).repository;
  }

  conversationRepository(tenantId: string, workspaceId: string, conversationId: string): ConversationRepository {
    return this.stored(tenantId, workspaceId).repositoryOf(conversationId);
  }

  /** Of all the tenant's repositories, the conversations' own included. */
  bytesOf(tenantId: string): Promise<number> {
    return bytesOnDisk(workspacesFolder(this.config.dataFolder, tenantId));
  }

  async pack(tenantId: string): Promise<void> {
    for (const { id } of await this.db.run(tenantId, (tx) => tx.manager.find(Workspace)))
      await packWorkspace(this.stored(tenantId, id).folder);
  }

  private stored(tenantId: string, workspaceId: string): StoredWorkspace {
    return new StoredWorkspace(this.config.dataFolder, tenantId, workspaceId);
  }
}
