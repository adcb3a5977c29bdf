import type { TenantTx } from '#libs/tenancy';
import type { Parts } from './use.js';

export interface Measurement {
  /** As text, since a Date would lose the microseconds that tell it from a later request. */
  clearingAskedAt: string | null;
}

/** Undefined if none is due, or another worker is at it. Whatever writes from now on makes the next one due. */
export async function claimMeasurement(tx: TenantTx, leaseMs: number): Promise<Measurement | undefined> {
  const sql = `update storage_use set due_at = null, lease_until = now() + $1 * interval '1 millisecond'
    where coalesce(lease_until, due_at) < now() returning clearing_asked_at::text as "clearingAskedAt"`;
  return (await tx.rows<Measurement>(sql, [leaseMs]))[0];
}

export async function keepMeasurement(tx: TenantTx, leaseMs: number): Promise<void> {
  const sql = `update storage_use set lease_until = now() + $1 * interval '1 millisecond' where lease_until is not null`;
  await tx.rows(sql, [leaseMs]);
}

export async function noteMeasured(tx: TenantTx, { repositories, attachments, sandboxes }: Parts): Promise<void> {
  const sql = 'update storage_use set repositories = $1, attachments = $2, sandboxes = $3, measured_at = now()';
  await tx.rows(sql, [repositories, attachments, sandboxes]);
}

/** Without `againInMs`, the tenant is left alone until it next writes. */
export async function finishMeasurement(
  tx: TenantTx,
  { clearingAskedAt }: Measurement,
  againInMs: number | undefined,
): Promise<void> {
  await tx.rows(
    `update storage_use set lease_until = null, due_at = least(due_at, now() + $1 * interval '1 millisecond'),
       clearing_asked_at = nullif(clearing_asked_at, $2::timestamptz)`,
    [againInMs ?? null, clearingAskedAt],
  );
}
