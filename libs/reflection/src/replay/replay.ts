import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';
import type { Verdict } from './report.js';

export interface Replay {
  id: string;
  turnId: string;
  requestedBy: string;
  isExact: boolean;
  /** Null for an exact one, and for one under a proposal. */
  revision: number | null;
  checkId: string | null;
  status: 'queued' | 'running' | 'done' | 'failed';
  verdict: Verdict;
  createdAt: Date;
}

export function selectReplays(tx: TenantTx, condition: string, values: unknown[]): Promise<Replay[]> {
  return tx.rows<Replay>(
    `select id, turn_id as "turnId", requested_by as "requestedBy", is_exact as "isExact", revision, check_id as "checkId",
       status, verdict, created_at as "createdAt" from replay where ${condition}`,
    values,
  );
}

export async function addReplay(tx: TenantTx, fields: Omit<Replay, 'id' | 'verdict' | 'createdAt'>): Promise<Replay> {
  const replay = { ...fields, id: newId(), verdict: {}, createdAt: new Date() };
  const { id, turnId, requestedBy, isExact, revision, checkId, status } = replay;
  await tx.rows(
    'insert into replay (id, turn_id, requested_by, is_exact, revision, check_id, status) values ($1, $2, $3, $4, $5, $6, $7)',
    [id, turnId, requestedBy, isExact, revision, checkId, status],
  );
  return replay;
}

/** A gate's replays have no study of their own, so nothing takes up one that was cut off. A tenant has one gate at a time. */
export async function endAbandonedReplays(tx: TenantTx): Promise<void> {
  const verdict: Verdict = {
    error: { code: 'interrupted', message: 'The reflection that it belonged to was cut off.' },
  };
  await tx.rows(
    `update replay set status = 'failed', verdict = $1 where status = 'running' and id not in (select id from study)`,
    [JSON.stringify(verdict)],
  );
}

export async function endReplay(tx: TenantTx, id: string, verdict: Verdict): Promise<void> {
  await tx.rows('update replay set status = $2, verdict = $3 where id = $1', [
    id,
    verdict.error ? 'failed' : 'done',
    JSON.stringify(verdict),
  ]);
}
