import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { GitError, namesIn, StoredWorkspace, workspacesFolder } from '#libs/workspaces';
import { column, enterTenant } from '../database.js';

// Most files never change. Two kinds do, and have to be fitted to the database's snapshot: trails' heads, and each `main`.

export const TRAIL_HEAD = 'trail-head.json';

/** What the data folder said just before the snapshot, by the ids of tenants and of workspaces. */
export interface Marks {
  trailHeads: Map<string, Buffer>;
  mains: Map<string, string>;
}

/** The files that one tenant's rows refer to. */
export interface Holdings {
  tenantId: string;
  trailHead: Buffer | undefined;
  /** With no `main`, its repository cannot be read. */
  workspaces: { id: string; main: string | undefined }[];
  conversationIds: Set<string>;
  attachmentIds: string[];
}

/** A head is noted only once it is committed, so one that is read now is in any later snapshot. */
export async function readMarks(dataFolder: string, tenantIds: string[]): Promise<Marks> {
  const marks: Marks = { trailHeads: new Map(), mains: new Map() };
  for (const tenantId of tenantIds) {
    const head = await readFile(join(dataFolder, 'tenants', tenantId, TRAIL_HEAD)).catch(
      (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)),
    );
    if (head) marks.trailHeads.set(tenantId, head);
    for (const id of await namesIn(workspacesFolder(dataFolder, tenantId))) {
      const main = await new StoredWorkspace(dataFolder, tenantId, id).repository.main().catch(unlessBroken);
      if (main) marks.mains.set(id, main);
    }
  }
  return marks;
}

/** Inside the snapshot. */
export async function holdingsOf(db: pg.Client, dataFolder: string, tenantId: string, marks: Marks): Promise<Holdings> {
  await enterTenant(db, tenantId);
  const idsOf = (table: string, condition = 'true'): Promise<string[]> =>
    column(db, `select id from ${table} where tenant_id = $1 and ${condition}`, [tenantId]);
  const workspaces: Holdings['workspaces'] = [];
  for (const id of await idsOf('workspace')) {
    const stored = new StoredWorkspace(dataFolder, tenantId, id);
    workspaces.push({ id, main: await mainOfSnapshot(db, stored, marks.mains.get(id)).catch(unlessBroken) });
  }
  return {
    tenantId,
    trailHead: marks.trailHeads.get(tenantId),
    workspaces,
    conversationIds: new Set(await idsOf('conversation')),
    attachmentIds: await idsOf('attachment', 'size is not null'),
  };
}

/**
 * A turn stores its ending before it lands. So the first commit of a turn that has none in the snapshot came after the
 * snapshot, and so did all that follow it. What is left is a state that a crash could have left, which recovery knows.
 */
async function mainOfSnapshot(
  db: pg.Client,
  { repository }: StoredWorkspace,
  before: string | undefined,
): Promise<string> {
  const now = await repository.main();
  if (!before || before === now) return now;
  for (const { parent, act } of await repository.actsBetween(before, now)) {
    const turnId = /^turn ([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})/.exec(act)?.[1];
    const sql = `select from turn where tenant_id = current_tenant() and id = $1 and (ending is not null or ended_at is not null)`;
    if (turnId && (await db.query(sql, [turnId])).rowCount === 0) return parent;
  }
  return now;
}

export function unlessBroken(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
}
