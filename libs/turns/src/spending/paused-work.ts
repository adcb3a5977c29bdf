import { BudgetExceeded } from '#libs/billing';
import type { TenantTx } from '#libs/tenancy';
import { lockHold, settleHold } from '#libs/workspaces';
import { updateHeldWork } from '../control/work.js';
import type { Turn } from '../turn.js';

// Work that a budget has stopped is held like any unfinished work, and its requester's next turn starts with it.

export interface PausedWork {
  holdId: string;
  commit: string;
}

export async function findPausedWork(tx: TenantTx, turn: Turn, workspaceId: string): Promise<PausedWork | undefined> {
  const [paused] = await tx.rows<PausedWork>(
    `select h.id as "holdId", h.commit from hold h join turn t on t.id = h.turn_id
     where h.workspace_id = $1 and h.conversation_id = $2 and h.status = 'held' and reason = 'stopped'
       and author_key = $3 and outcome->'error'->>'code' = $4 order by h.id desc limit 1`,
    [workspaceId, turn.conversationId, turn.authorKey, BudgetExceeded.code],
  );
  return paused;
}

/** Once the turn that took it up has landed it, or holds it itself. */
export async function closePausedWork(tx: TenantTx, { requesterId }: Turn, holdId: string): Promise<void> {
  const hold = await lockHold(tx, holdId);
  if (!hold) return;
  await settleHold(tx, holdId, 'released', requesterId);
  await updateHeldWork(tx, hold, (work) => ({ ...work, state: 'continued', overtaken: undefined }));
}
