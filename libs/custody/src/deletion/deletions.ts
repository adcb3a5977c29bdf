import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import { type Actor, requireJoined } from '#libs/identity';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { stopTurns } from '#libs/turns';

/** Time for an export, or for another owner to object. */
export const GRACE_DAYS = 7;

export const DeletionStage = z.enum(['stopping', 'removing', 'checking', 'done']);

/** All that is left of a tenant, besides its invoices. */
export interface Deletion {
  id: string;
  slug: string;
  requestedBy: 'owner' | 'operator';
  stage: z.infer<typeof DeletionStage>;
  startedAt: Date;
  finishedAt: Date | null;
}

export interface DeletionRequest {
  dueAt: Date;
  memberName: string;
}

export const DELETION_COLUMNS =
  'id, slug, requested_by as "requestedBy", stage, started_at as "startedAt", finished_at as "finishedAt"';

/** From here on there is no way back. */
export async function beginDeletion(tx: TenantTx, by: Deletion['requestedBy']): Promise<void> {
  await tx.rows(
    'insert into deletion (id, slug, requested_by) select id, slug, $1 from tenant on conflict do nothing',
    [by],
  );
  await tx.rows('delete from deletion_request');
  await shutDown(tx);
}

/** Lets nobody in, and lets nothing new begin. It can be done again. */
export async function shutDown(tx: TenantTx): Promise<void> {
  const [open] = await Promise.all([
    tx.rows<{ id: string }>('select id from turn where ended_at is null and not is_stopped'),
    tx.rows('update tenant set suspended = true where not suspended'),
    tx.rows('delete from credential'),
    tx.rows(`update channel set removed_at = now(), sealed_credentials = '', holder = null where removed_at is null`),
    tx.rows('delete from chore where lease_until is null or lease_until < now()'),
  ]);
  const ids = open.map(({ id }) => id);
  await stopTurns(tx, ids);
}

async function requireConfirmed(tx: TenantTx, confirm: string): Promise<void> {
  const { slug } = await currentTenant(tx);
  if (confirm.trim().toLowerCase() !== slug)
    throw new Refusal('invalid', 'not_confirmed', `confirm: must be the company's short name, "${slug}".`);
}

async function requestOf(tx: TenantTx): Promise<DeletionRequest | null> {
  const sql = 'select due_at as "dueAt", name as "memberName" from deletion_request join member on id = member_id';
  return (await tx.rows<DeletionRequest>(sql))[0] ?? null;
}

/** Asking for a tenant's deletion. A worker's `Remover` carries it out. */
@Injectable()
export class Deletions {
  constructor(
    private readonly source: DataSource,
    private readonly db: TenantDb,
  ) {}

  requested(tenantId: string): Promise<DeletionRequest | null> {
    return this.db.run(tenantId, requestOf);
  }

  /** Asking again keeps the first date. */
  request({ tenantId, member }: Actor, confirm: string): Promise<DeletionRequest | null> {
    requireJoined(member);
    return this.db.run(tenantId, async (tx) => {
      await requireConfirmed(tx, confirm);
      await tx.rows(
        `insert into deletion_request (member_id, due_at) values ($1, now() + $2 * interval '1 day') on conflict do nothing`,
        [member.id, GRACE_DAYS],
      );
      return requestOf(tx);
    });
  }

  async cancel(tenantId: string): Promise<void> {
    await this.db.run(tenantId, (tx) => tx.rows('delete from deletion_request'));
  }

  /** For the operator. */
  begin(tenantId: string, confirm: string): Promise<Deletion | undefined> {
    return this.db.run(tenantId, async (tx) => {
      await requireConfirmed(tx, confirm);
      await beginDeletion(tx, 'operator');
      return (await tx.rows<Deletion>(`select ${DELETION_COLUMNS} from deletion where id = $1`, [tenantId]))[0];
    });
  }

  async list({ after, limit }: PageRequest): Promise<Page<Deletion>> {
    const sql = `select ${DELETION_COLUMNS} from deletion where $1::uuid is null or id > $1 order by id limit $2`;
    return pageOf(await this.source.query<Deletion[]>(sql, [after, limit + 1]), limit);
  }
}
