import { Injectable } from '@nestjs/common';
import { record } from '#libs/audit';
import { notFound, type Page, pageOf, type PageRequest } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { findWorkspace, type Visit, Workspace, type WorkspaceRepository, Workspaces } from '#libs/workspaces';
import { allBots, type BotAccess, selectBots } from './bot.js';

/** Stands in for the bot of a workspace that has none, which leaves it to admins. */
const NOBODYS: BotAccess = { openToAll: false, memberIds: [], maintainerIds: [], isRetired: false };

export interface WorkspaceListing {
  id: string;
  slug: string;
  /** The slugs of those at it that the actor may see. */
  bots: string[];
  mayChange: boolean;
}

/** A workspace has no list of people of its own: it follows the lists of the bots that sit at it. */
@Injectable()
export class WorkspaceAccess {
  constructor(
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
  ) {}

  list(actor: Actor, { after = '', limit }: PageRequest): Promise<Page<WorkspaceListing>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const botsAt = Map.groupBy(await allBots(tx), ({ workspaceId }) => workspaceId);
      const listings = (await tx.manager.find(Workspace, { order: { id: 'ASC' } })).flatMap(({ id, slug }) => {
        const bots = botsAt.get(id) ?? [];
        const may = (action: 'use' | 'update'): boolean =>
          [NOBODYS, ...bots].some((bot) => actor.can(action, 'Bot', bot));
        const seen = bots.filter((bot) => actor.can('read', 'Bot', bot)).map((bot) => bot.slug);
        return id > after && may('use') ? [{ id, slug, bots: seen, mayChange: may('update') }] : [];
      });
      return pageOf(listings, limit);
    });
  }

  async open(actor: Actor, slug: string, action: 'use' | 'update'): Promise<WorkspaceRepository> {
    const { tenantId, workspaceId } = await this.visit(actor, slug, action);
    return this.workspaces.repository(tenantId, workspaceId);
  }

  /** Pushed commits name whatever authors they like, so the audit trail says who brought them. */
  notePush({ tenantId, member }: Actor, workspace: string, from: string, to: string): Promise<void> {
    return this.db.run(tenantId, (tx) =>
      record(tx, { action: 'workspace_pushed', actorId: member.id, data: { workspace, from, to } }),
    );
  }

  visit(actor: Actor, slug: string, action: 'use' | 'update' = 'use'): Promise<Visit> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { id } = await findWorkspace(tx, slug);
      const bots = [NOBODYS, ...(await selectBots(tx, 'r.workspace_id = $1', [id]))];
      if (!bots.some((bot) => actor.can('use', 'Bot', bot))) throw notFound('workspace');
      const maintains = bots.some((bot) => actor.can('update', 'Bot', bot));
      if (action === 'update' && !maintains) throw actor.forbidden(action, 'Bot');
      return { tenantId: actor.tenantId, workspaceId: id, memberId: actor.member.id, maintains };
    });
  }
}
