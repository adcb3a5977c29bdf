import { rm } from 'node:fs/promises';
import { Inject, Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { CONFIG, type Config, isUniqueViolation, notFound, Outbound, packageFile, slugTaken } from '#libs/foundation';
import { bytesOnDisk } from '#libs/storage';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { ConversationRepository } from './conversation-repository.js';
import { importInto, type Origin } from './importing.js';
import { Intake } from './intake.js';
import { packWorkspace } from './packing.js';
import { StoredWorkspace, workspacesFolder } from './stored-workspace.js';
import type { WorkspaceRepository } from './workspace-repository.js';
import { Workspace } from './workspace.entity.js';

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
  ) {}

  /** Makes it from the template if there is none by that slug. */
  async ensure(tx: TenantTx, slug: string): Promise<Workspace> {
    const id = newId();
    const inserted = await tx.rows(
      'insert into workspace (id, slug) values ($1, $2) on conflict do nothing returning id',
      [id, slug],
    );
    if (inserted.length === 0) return findWorkspace(tx, slug);
    await this.repository(tx.tenantId, id).create(packageFile('templates/workspace'), {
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
    try {
      const repository = this.repository(tenantId, id);
      await repository.createEmpty();
      await importInto(repository, origin, this.outbound);
      const { git } = repository;
      await this.intake.admitCommits(tenantId, { git, folder: git.folder, tip: await repository.main() });
      await this.db.run(tenantId, async (tx) => {
        await tx.manager.insert(Workspace, { id, slug });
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
