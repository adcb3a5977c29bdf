import { Injectable } from '@nestjs/common';
import { notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { findWorkspace, type Visit } from '#libs/workspaces';
import { type BotAccess, selectBots } from './bot.js';

/** Stands in for the bot of a workspace that has none, which leaves it to admins. */
const NOBODYS: BotAccess = { openToAll: false, memberIds: [], maintainerIds: [] };

/** A workspace has no list of people of its own: it follows the lists of the bots that sit at it. */
@Injectable()
export class WorkspaceAccess {
  constructor(private readonly db: TenantDb) {}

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
