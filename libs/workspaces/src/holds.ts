import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere } from 'typeorm';
import { v7 as newId } from 'uuid';
import { findPage, notFound, type Page, type PageRequest, Refusal } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { ConversationRepository } from './conversation-repository.js';
import { Hold } from './hold.entity.js';
import type { FileContent } from './repository.js';
import { Workspaces } from './workspaces.js';

/** Someone who may read a workspace, and what else they may do there. */
export interface Visit {
  tenantId: string;
  workspaceId: string;
  memberId: string;
  maintains: boolean;
}

export async function addHold(tx: TenantTx, hold: Omit<Hold, 'id' | 'status' | 'decidedBy'>): Promise<void> {
  await tx.manager.insert(Hold, { ...hold, id: newId(), status: 'held', decidedBy: null });
}

/** Held work is its requester's own, except that a change to protected files is a proposal to the maintainers. */
function visibleTo({ workspaceId, memberId, maintains }: Visit, id?: string): FindOptionsWhere<Hold>[] {
  const open = { workspaceId, status: 'held', ...(id && { id }) } as const;
  return [{ ...open, requesterId: memberId }, ...(maintains ? [{ ...open, reason: 'protected' } as const] : [])];
}

@Injectable()
export class Holds {
  constructor(
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
  ) {}

  list(visit: Visit, page: PageRequest): Promise<Page<Hold>> {
    return this.db.run(visit.tenantId, (tx) => findPage(tx.manager, Hold, page, visibleTo(visit)));
  }

  async readFile(visit: Visit, id: string, path: string): Promise<FileContent | undefined> {
    const hold = await this.db.run(visit.tenantId, (tx) => this.find(tx, visit, id));
    return this.repositoryOf(visit, hold).readFile(hold.commit, path);
  }

  release(visit: Visit, id: string, overwrite: boolean): Promise<{ commit: string }> {
    return this.db.run(visit.tenantId, async (tx) => {
      const hold = await this.find(tx, visit, id);
      if (hold.reason === 'protected' && !visit.maintains) {
        throw new Refusal(
          'forbidden',
          'forbidden',
          'These files change the bot for everyone, so only its maintainers and admins can release them.',
        );
      }
      const landing = await this.repositoryOf(visit, hold).land(hold.commit, overwrite ? 'overwrite' : 'refuse');
      if ('conflicts' in landing) {
        throw new Refusal(
          'conflict',
          'hold_conflicts',
          `Later work changed ${landing.conflicts.join(', ')}. Release with "overwrite": true to replace it with the held version.`,
        );
      }
      await tx.manager.update(Hold, id, { status: 'released', decidedBy: visit.memberId });
      return landing;
    });
  }

  discard(visit: Visit, id: string): Promise<void> {
    return this.db.run(visit.tenantId, async (tx) => {
      await this.find(tx, visit, id);
      await tx.manager.update(Hold, id, { status: 'discarded', decidedBy: visit.memberId });
    });
  }

  private async find(tx: TenantTx, visit: Visit, id: string): Promise<Hold> {
    await tx.rows('select from hold where id = $1 for no key update', [id]);
    const hold = await tx.manager.findOneBy(Hold, visibleTo(visit, id));
    if (!hold) throw notFound('hold');
    return hold;
  }

  private repositoryOf({ tenantId }: Visit, hold: Hold): ConversationRepository {
    return this.workspaces.conversationRepository(tenantId, hold.workspaceId, hold.conversationId);
  }
}
