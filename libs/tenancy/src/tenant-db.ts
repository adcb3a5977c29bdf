import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { validate as isUuid } from 'uuid';

/** An open transaction that sees, and writes, one tenant's rows only. */
export class TenantTx {
  constructor(
    readonly tenantId: string,
    readonly manager: EntityManager,
  ) {}

  /** The rows of any statement; `manager.query` wraps those of an update or delete in a pair. */
  async rows<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const result = await this.manager.queryRunner?.query(sql, parameters, true);
    return result?.records as Row[];
  }
}

@Injectable()
export class TenantDb {
  constructor(private readonly source: DataSource) {}

  /** The one way to a tenant's data. Keep `work` to the database: no model, agent or platform is called inside it. */
  async run<Result>(tenantId: string, work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    if (!isUuid(tenantId)) throw new Error('A tenant transaction needs a tenant.');
    return this.source.transaction(async (manager) => {
      await manager.query(`select set_config('app.tenant_id', $1, true)`, [tenantId]);
      return work(new TenantTx(tenantId, manager));
    });
  }

  /** Calls one of the narrow SQL functions that find tenants' ids before a tenant is known. */
  async lookUp(name: string, ...parameters: unknown[]): Promise<string[]> {
    const placeholders = parameters.map((_, index) => `$${index + 1}`).join(', ');
    const rows = await this.source.query<{ id: string }[]>(`select id from ${name}(${placeholders}) as id`, parameters);
    return rows.map(({ id }) => id);
  }
}
