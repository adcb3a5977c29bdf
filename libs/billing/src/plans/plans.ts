import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { isUniqueViolation, notFound, slugTaken } from '#libs/foundation';
import { parseMoney } from '../money.js';
import { fromRow, inWholeCoins, type Plan, PLAN_COLUMNS } from './plan.js';
import type { Quotas } from './quotas.js';

/** What a plan charges is left out: it never changes, so that a month's bill cannot move under a company. */
export type PlanChanges = Partial<Quotas & Pick<Plan, 'name' | 'isDefault'>>;

/** The operator's plans. */
@Injectable()
export class Plans {
  constructor(private readonly source: DataSource) {}

  async list(): Promise<Plan[]> {
    return (
      await this.source.query<Plan[]>(`select ${PLAN_COLUMNS} from plan order by currency, monthly_fee, slug`)
    ).map(fromRow);
  }

  create(plan: Plan): Promise<Plan> {
    const { slug, currency } = plan;
    const sums = [
      inWholeCoins('monthlyFee', plan.monthlyFee, currency),
      inWholeCoins('includedUsage', plan.includedUsage, currency),
      parseMoney(plan.sandboxHour),
    ];
    return this.source.transaction(async (manager) => {
      await manager
        .query(
          `insert into plan (slug, name, currency, monthly_fee, included_usage, sandbox_hour, is_default) values ($1, $2, $3, $4, $5, $6, false)`,
          [slug, plan.name, currency, ...sums.map(String)],
        )
        .catch((error: unknown) => {
          throw isUniqueViolation(error) ? slugTaken('plan', slug) : error;
        });
      return this.change(manager, slug, plan);
    });
  }

  update(slug: string, changes: PlanChanges): Promise<Plan> {
    return this.source.transaction((manager) => this.change(manager, slug, changes));
  }

  private async change(manager: EntityManager, slug: string, changes: PlanChanges): Promise<Plan> {
    await manager.query(`select pg_advisory_xact_lock(hashtext('workmate plans'))`);
    const [row] = await manager.query<Plan[]>(`select ${PLAN_COLUMNS} from plan where slug = $1`, [slug]);
    if (!row) throw notFound('plan');
    const { name, bots, concurrentTurns, storageMb, isDefault } = { ...row, ...changes };
    if (isDefault) await manager.query('update plan set is_default = false where is_default');
    await manager.query(
      'update plan set name = $2, bots = $3, concurrent_turns = $4, storage_mb = $5, is_default = $6 where slug = $1',
      [slug, name, bots, concurrentTurns, storageMb, isDefault],
    );
    return { ...fromRow(row), name, bots, concurrentTurns, storageMb, isDefault };
  }
}
