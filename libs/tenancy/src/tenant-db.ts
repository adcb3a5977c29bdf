import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type QueryRunner } from 'typeorm';
import { validate as isUuid } from 'uuid';

/** An open transaction that sees, and writes, one tenant's rows only. */
export class TenantTx {
  constructor(
    readonly tenantId: string,
    private readonly runner: QueryRunner,
  ) {}

  /** Use `insert` and `update`; `save` would try to open a transaction of its own. */
  get manager(): EntityManager {
    return this.runner.manager;
  }

  async rows<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const { records } = await this.runner.query(sql, parameters, true);
    return records as Row[];
  }
}

@Injectable()
export class TenantDb {
  constructor(private readonly source: DataSource) {}

  /** The one way to a tenant's data. Keep `work` to the database: no model, agent or platform is called inside it. */
  async run<Result>(tenantId: string, work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    if (!isUuid(tenantId)) throw new Error('A tenant transaction needs a tenant.');
    const runner = this.source.createQueryRunner();
    try {
      // One round trip, which a bound parameter would not allow; the id was checked above.
      await runner.query(`begin; set local app.tenant_id = '${tenantId}'`);
      const result = await work(new TenantTx(tenantId, runner));
      await runner.query('commit');
      return result;
    } catch (error) {
      await runner.query('rollback').catch(() => undefined);
      throw error;
    } finally {
      await runner.release();
    }
  }

  /** Calls one of the narrow SQL functions that find tenants' ids before a tenant is known. */
  async lookUp(name: string, ...parameters: unknown[]): Promise<string[]> {
    const placeholders = parameters.map((_, index) => `$${index + 1}`).join(', ');
    const rows = await this.source.query<{ id: string }[]>(`select id from ${name}(${placeholders}) as id`, parameters);
    return rows.map(({ id }) => id);
  }
}
