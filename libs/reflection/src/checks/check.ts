import type { TenantTx } from '#libs/tenancy';
import type { Expectation } from './expectation.js';

/** A turn that its bot should still get right. */
export interface Check {
  id: string;
  name: string;
  turnId: string;
  expectations: Expectation[];
  createdAt: Date;
}

export function selectChecks(tx: TenantTx, condition: string, values: unknown[]): Promise<Check[]> {
  const sql = `select id, name, turn_id as "turnId", expectations, created_at as "createdAt" from bot_check where ${condition} order by id`;
  return tx.rows<Check>(sql, values);
}
