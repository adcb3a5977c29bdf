import { Injectable } from '@nestjs/common';
import type { Client, PoolClient } from 'pg';
import { DataSource, type EntityManager, type QueryRunner } from 'typeorm';
import { validate as isUuid } from 'uuid';
import { isOutOfResources, Outage, sha256 } from '#libs/foundation';

const statementNames = new Map<string, string>();

function nameOf(sql: string): string {
  const name = statementNames.get(sql) ?? sha256(sql).slice(0, 32);
  statementNames.set(sql, name);
  return name;
}

function callOf(name: string, parameters: unknown[]): string {
  return `${name}(${parameters.map((_, index) => `$${index + 1}`).join(', ')})`;
}

/** Statements that are started before the process next waits leave in one packet. Each packet wakes the server. */
function gathering(client: PoolClient): PoolClient {
  const { stream } = (client as PoolClient & Pick<Client, 'connection'>).connection;
  if (stream.writableCorked === 0) {
    stream.cork();
    queueMicrotask(() => process.nextTick(() => stream.uncork()));
  }
  return client;
}

/** An open transaction that sees, and writes, one tenant's rows only. */
export class TenantTx {
  readonly unawaited: Promise<unknown>[] = [];

  constructor(
    readonly tenantId: string,
    private readonly runner: QueryRunner,
    private readonly client: PoolClient,
  ) {}

  /** For `find`, `insert`, `update` and `delete`. TypeORM does not know of the transaction, so not for `save` or its locks. */
  get manager(): EntityManager {
    return this.runner.manager;
  }

  /**
   * `sql` must be a constant, as it is prepared once for each connection. Statements that are started together
   * share a round trip, and run in the order of their start.
   */
  async rows<Row>(sql: string, values: unknown[] = []): Promise<Row[]> {
    if (this.runner.isReleased) throw new Error('The transaction is over.');
    return (await gathering(this.client).query({ name: nameOf(sql), text: sql, values })).rows as Row[];
  }

  /** As `manager.findOneBy`, for what every turn reads: this is prepared once, and shares a round trip. */
  async findOne<Row extends object>(
    entity: new () => Row,
    property: keyof Row & string,
    value: unknown,
  ): Promise<Row | undefined> {
    const { columns, tableName } = this.runner.dataSource.getMetadata(entity);
    const fields = columns.map(({ databaseName, propertyName }) => `${databaseName} as "${propertyName}"`).join();
    const sql = `select * from (select ${fields} from ${tableName}) as entity where "${property}" = $1`;
    return (await this.rows<Row>(sql, [value]))[0];
  }

  /** For a statement that has been started, and whose result nobody needs. It travels with the commit, which fails if it does. */
  withCommit(statement: Promise<unknown>): void {
    statement.catch(() => undefined);
    this.unawaited.push(statement);
  }
}

@Injectable()
export class TenantDb {
  constructor(private readonly source: DataSource) {}

  /**
   * The one way to a tenant's data. Keep `work` to the database: no model, agent or platform is called inside it.
   * Throws an {@link Outage} where the database is away or has no room.
   */
  async run<Result>(tenantId: string, work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    if (!isUuid(tenantId)) throw new Error('A tenant transaction needs a tenant.');
    return this.connected(async (client, runner) => {
      // It travels with the first statement of the work, which sees nothing if this has failed. The id was checked above.
      const begun = gathering(client).query(`begin; set local app.tenant_id = '${tenantId}'`);
      const tx = new TenantTx(tenantId, runner, client);
      const [, result] = await Promise.all([begun, work(tx)]);
      const [{ command }] = await Promise.all([client.query('commit'), ...tx.unawaited]);
      if (command !== 'COMMIT') throw new Error('A statement had failed, so the transaction was rolled back.');
      return result;
    });
  }

  /** Calls one of the narrow SQL functions that find tenants' ids before a tenant is known. */
  async lookUp(name: string, ...parameters: unknown[]): Promise<string[]> {
    const text = `select id from ${callOf(name, parameters)} as id`;
    const { rows } = await this.connected((client) =>
      client.query<{ id: string }>({ name: nameOf(text), text, values: parameters }),
    );
    return rows.map(({ id }) => id);
  }

  /** Counts what such a function finds. An id of version 7 begins with the time when it was made. */
  async tally(name: string, ...parameters: unknown[]): Promise<{ count: number; oldest: Date | undefined }> {
    const [found] = await this.source.query<{ count: number; first: string | null }[]>(
      `select count(*)::int, min(id::text collate "C") as first from ${callOf(name, parameters)} as id`,
      parameters,
    );
    const madeAt = found?.first?.replace('-', '').slice(0, 12);
    return { count: found?.count ?? 0, oldest: madeAt ? new Date(Number.parseInt(madeAt, 16)) : undefined };
  }

  private async connected<Result>(work: (client: PoolClient, runner: QueryRunner) => Promise<Result>): Promise<Result> {
    const runner = this.source.createQueryRunner();
    const client = (await runner.connect().catch((cause: unknown) => Promise.reject(new Outage(cause)))) as PoolClient;
    try {
      return await work(client, runner);
    } catch (error) {
      // Drivers have many words for a lost connection. That it cannot even roll back covers them all.
      const isConnected = await client.query('rollback').then(Boolean, () => false);
      throw !isConnected || isOutOfResources(error) ? new Outage(error) : error;
    } finally {
      await runner.release();
    }
  }
}
