import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Inject, Injectable, Logger } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Invoices } from '#libs/billing';
import { CONFIG, type Config } from '#libs/foundation';
import { Sandboxes } from '#libs/sandbox';
import { TenantDb } from '#libs/tenancy';
import { beginDeletion, type Deletion, DELETION_COLUMNS, shutDown } from './deletions.js';

/** For stopped turns to end, and their calls to be settled. One that hangs does not keep a company alive. */
const PATIENCE_MS = 5 * 60_000;

/** Carries deletions out, one stage in each sweep. Every stage can be done again, by any worker, so a crash costs only time. */
@Injectable()
export class Remover {
  private readonly logger = new Logger(Remover.name);

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly source: DataSource,
    private readonly db: TenantDb,
    private readonly sandboxes: Sandboxes,
    private readonly invoices: Invoices,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_deletion'))
      await this.db.run(tenantId, async (tx) => {
        const due = await tx.rows('delete from deletion_request where due_at < now() returning 1');
        if (due.length > 0) await beginDeletion(tx, 'owner');
      });
    const open = await this.source.query<Deletion[]>(`select ${DELETION_COLUMNS} from deletion where stage <> 'done'`);
    for (const deletion of open) {
      const { id: tenantId, stage } = deletion;
      await this.advance(deletion).catch((err: unknown) =>
        this.logger.warn({ err, tenantId, stage }, 'a deletion failed, and will be tried again'),
      );
    }
  }

  private async advance({ id, stage, startedAt }: Deletion): Promise<void> {
    if (stage === 'stopping') {
      if ((await this.isAtWork(id)) && Date.now() - startedAt.getTime() < PATIENCE_MS) return;
      await this.invoices.closeAll(id);
      return this.enter(id, stage, 'removing');
    }
    // The second pass takes what a request or a sweep that was under way has written since the first.
    await this.removeAll(id);
    await this.enter(id, stage, stage === 'removing' ? 'checking' : 'done');
  }

  private isAtWork(tenantId: string): Promise<boolean> {
    return this.db.run(tenantId, async (tx) => {
      await shutDown(tx);
      return (await tx.rows('select from turn where ended_at is null union all select from chore limit 1')).length > 0;
    });
  }

  private async removeAll(tenantId: string): Promise<void> {
    await this.sandboxes.remove(tenantId);
    for (let hasMore = true; hasMore;)
      hasMore = (await this.db.run(tenantId, (tx) => tx.rows('select from purge_tenant()'))).length > 0;
    await removeFolder(join(this.config.dataFolder, 'tenants', tenantId));
  }

  private async enter(tenantId: string, from: Deletion['stage'], stage: Deletion['stage']): Promise<void> {
    await this.source.query(
      `update deletion set stage = $3, finished_at = case when $3 = 'done' then now() end where id = $1 and stage = $2`,
      [tenantId, from, stage],
    );
    this.logger.log({ tenantId, stage }, 'a deletion has moved on');
  }
}

/** An agent can leave folders that are closed to their owner, or deeper than a path can be long. Neither program follows a link. */
async function removeFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  const run = promisify(execFile);
  await run('rm', ['-rf', '--', folder]).catch(async () => {
    await run('chmod', ['-R', 'u+rwX', '--', folder]);
    await run('rm', ['-rf', '--', folder]);
  });
}
