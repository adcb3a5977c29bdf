import type { FileHandle } from 'node:fs/promises';
import { currentTenant, type Tenant, type TenantTx } from '#libs/tenancy';
import { exportedTables, rowsOf, type Table } from './tables.js';

/** A tenant's tables as they were at one moment, and what they then said of its files. */
export interface Snapshot {
  tenant: Tenant;
  /** `start` and `end` are where a table's lines lie in the spool. */
  tables: (Table & { rows: number; start: number; end: number })[];
  workspaces: { id: string; slug: string }[];
  holds: { id: string; workspaceId: string; conversationId: string; commit: string }[];
  attachments: { id: string }[];
}

/** The rows go to a file first, so that the transaction lasts as long as the disk needs, and not as long as the download. */
export async function takeSnapshot(tx: TenantTx, spool: FileHandle, signal: AbortSignal): Promise<Snapshot> {
  await tx.rows('set transaction isolation level repeatable read, read only');
  await tx.rows(`set local timezone = 'UTC'`);
  const tables: Snapshot['tables'] = [];
  let end = 0;
  for (const table of await exportedTables(tx)) {
    const start = end;
    let rows = 0;
    for await (const lines of rowsOf(tx, table)) {
      signal.throwIfAborted();
      const bytes = Buffer.concat(lines.map((line) => Buffer.from(`${line}\n`)));
      await spool.appendFile(bytes);
      [rows, end] = [rows + lines.length, end + bytes.length];
    }
    tables.push({ ...table, rows, start, end });
  }
  return {
    tenant: await currentTenant(tx),
    tables,
    workspaces: await tx.rows('select id, slug from workspace order by slug'),
    holds: await tx.rows(
      `select id, workspace_id as "workspaceId", conversation_id as "conversationId", commit from hold where status = 'held' order by id`,
    ),
    attachments: await tx.rows('select id from attachment where size is not null order by id'),
  };
}
