import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere } from 'typeorm';
import { v7 as newId } from 'uuid';
import { findPage, notFound, type Page, type PageRequest } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { ConversationRepository } from './conversation-repository.js';
import { diffOf } from './diffs.js';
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

/** Resolves with its id. */
export async function addHold(
  tx: TenantTx,
  hold: Omit<Hold, 'id' | 'status' | 'decidedBy' | 'isPrivate'> & { isPrivate?: boolean },
): Promise<string> {
  const id = newId();
  await tx.manager.insert(Hold, { isPrivate: false, ...hold, id, status: 'held', decidedBy: null });
  return id;
}

/** Undefined once it has been released or discarded. */
export async function lockHold(tx: TenantTx, id: string): Promise<Hold | undefined> {
  await tx.rows('select from hold where id = $1 for no key update', [id]);
  return (await tx.manager.findOneBy(Hold, { id, status: 'held' })) ?? undefined;
}

export async function settleHold(
  tx: TenantTx,
  id: string,
  status: 'released' | 'discarded',
  decidedBy: string,
): Promise<void> {
  await tx.manager.update(Hold, id, { status, decidedBy });
}

export async function findHold(tx: TenantTx, visit: Visit, id: string): Promise<Hold> {
  const hold = await tx.manager.findOneBy(Hold, visibleTo(visit, id));
  if (!hold) throw notFound('hold');
  return hold;
}

export async function passOnHolds(tx: TenantTx, from: string, to: string): Promise<void> {
  await tx.rows('update hold set requester_id = $2 where requester_id = $1', [from, to]);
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
    const { repository, commit } = await this.open(visit, id);
    return repository.readFile(commit, path);
  }

  async diff(visit: Visit, id: string): Promise<string> {
    const { repository, commit, isForReview } = await this.open(visit, id);
    return diffOf(repository, commit, isForReview);
  }

  private async open(
    visit: Visit,
    id: string,
  ): Promise<{ repository: ConversationRepository; commit: string; isForReview: boolean }> {
    const { workspaceId, conversationId, commit, reason } = await this.db.run(visit.tenantId, (tx) =>
      findHold(tx, visit, id),
    );
    const repository = this.workspaces.conversationRepository(visit.tenantId, workspaceId, conversationId);
    return { repository, commit, isForReview: reason === 'protected' };
  }
}
