import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Inject, Injectable, Logger } from '@nestjs/common';
import { CONFIG, type Config, parseJson } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Head } from './chain.js';

/** An entry is chained a moment before its commit shows it. */
const MARGIN_MS = 10_000;

export async function headOf(tx: TenantTx): Promise<Head | null> {
  const sql = 'select position::float8, hash from trail_link order by trail_link.position desc limit 1';
  return (await tx.rows<Head>(sql))[0] ?? null;
}

/**
 * A chain whose end was cut off, or that was hashed anew, is still a chain. So its head is noted outside the database:
 * in the data folder, and in the log.
 */
@Injectable()
export class Witness {
  private readonly logger = new Logger(Witness.name);
  private sweptAt = 0;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
  ) {}

  /** Null if none has been noted. */
  async noted(tenantId: string): Promise<Head | null> {
    const file = this.fileOf(tenantId);
    const text = await readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    return text === undefined ? null : Head.parse(parseJson(text));
  }

  async sweep(): Promise<void> {
    const now = Date.now();
    const age = `${Math.ceil((now - this.sweptAt + MARGIN_MS) / 1000)} seconds`;
    for (const tenantId of await this.db.lookUp('tenants_with_trail_since', age)) {
      await this.note(tenantId).catch((err: unknown) =>
        this.logger.warn({ err, tenantId }, "the audit trail's head could not be noted"),
      );
    }
    this.sweptAt = now;
  }

  /** Moves on only along the chain that it has seen, or the next entry would cover up what was done. */
  private async note(tenantId: string): Promise<void> {
    const before = await this.noted(tenantId);
    const [head, held] = await this.db.run(tenantId, (tx) =>
      Promise.all([
        headOf(tx),
        tx.rows('select from trail_link where position = $1 and hash = $2', [before?.position, before?.hash]),
      ]),
    );
    if (!head || head.hash === before?.hash) return;
    if (before && held.length === 0)
      return this.logger.error({ tenantId, ...before }, 'the audit trail has lost the head that was noted');
    const file = this.fileOf(tenantId);
    const draft = `${file}.${randomUUID()}`;
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(draft, `${JSON.stringify(head)}\n`, { flush: true });
    await rename(draft, file);
    this.logger.log({ tenantId, ...head }, "noted the audit trail's head");
  }

  private fileOf(tenantId: string): string {
    return join(this.config.dataFolder, 'tenants', tenantId, 'trail-head.json');
  }
}
