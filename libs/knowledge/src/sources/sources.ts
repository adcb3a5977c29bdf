import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { allBots } from '#libs/bots';
import { type Documents, OpenChannels, PlatformError, selectChannels } from '#libs/conversations';
import { notFound, Refusal, shorten, storableText } from '#libs/foundation';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Workspaces } from '#libs/workspaces';
import type { Shelf } from '../knowledge.js';
import { filesOn, KNOWLEDGE } from '../shelf.js';
import { nameFor } from './paths.js';

const MOST_SOURCES = 20;
const PATIENCE_MS = 30_000;

/** A folder or a wiki on a chat platform, of which `folder` holds a copy. */
export interface Source {
  id: string;
  workspaceId: string;
  botId: string;
  url: string;
  title: string;
  folder: string;
  /** Its copies are still to go. */
  isRemoved: boolean;
  problem: string | null;
  syncedAt: Date | null;
  isSyncing: boolean;
  documents: number;
}

/** `condition` is constant SQL. */
export function selectSources(tx: TenantTx, condition: string, values: unknown[]): Promise<Source[]> {
  return tx.rows<Source>(
    `select id, workspace_id as "workspaceId", bot_id as "botId", url, title, folder, is_removed as "isRemoved", problem,
       synced_at as "syncedAt", due_at <= now() as "isSyncing",
       (select count(*)::int from knowledge_copy c where source_id = s.id and c.problem is null and version is not null) as documents
     from knowledge_source s where ${condition} order by id`,
    values,
  );
}

/** What admins choose to keep in step with a workspace. */
@Injectable()
export class Sources {
  constructor(
    private readonly db: TenantDb,
    private readonly channels: OpenChannels,
    private readonly workspaces: Workspaces,
  ) {}

  list({ tenantId, workspaceId }: Shelf): Promise<Source[]> {
    return this.db.run(tenantId, (tx) => selectSources(tx, 'workspace_id = $1 and not is_removed', [workspaceId]));
  }

  /** Through the first bot at the workspace whose app can open it. */
  async add(shelf: Shelf, typed: string): Promise<Source> {
    const { tenantId, workspaceId } = shelf;
    const bots = (await this.db.run(tenantId, allBots)).filter((bot) => bot.workspaceId === workspaceId);
    let trouble: unknown = new Refusal(
      'conflict',
      'no_documents',
      'No bot at this workspace has a Feishu app. Connect one first.',
    );
    for (const { id } of bots) {
      const title = await (
        await this.documentsOf(tenantId, id)
      )
        ?.titleOfShelf(typed, AbortSignal.timeout(PATIENCE_MS))
        .catch((error: unknown) => {
          trouble = error;
        });
      if (title !== undefined)
        return this.store(shelf, id, typed.replace(/[?#].*/s, ''), shorten(storableText(title), 200));
    }
    // It is the admin's link that is wrong, and not their right.
    throw trouble instanceof PlatformError || (trouble instanceof Refusal && trouble.kind === 'forbidden')
      ? new Refusal('invalid', trouble.code, trouble.message)
      : trouble;
  }

  syncSoon(shelf: Shelf, id: string): Promise<void> {
    return this.mark(shelf, id, false);
  }

  /** A worker then takes its copies off `main`. */
  remove(shelf: Shelf, id: string): Promise<void> {
    return this.mark(shelf, id, true);
  }

  async documentsOf(tenantId: string, botId: string): Promise<Documents | undefined> {
    for (const { id } of await this.db.run(tenantId, (tx) => selectChannels(tx, 'bot_id = $1 order by id', [botId]))) {
      const documents = (await this.channels.current(tenantId, id))?.adapter.documents;
      if (documents) return documents;
    }
    return undefined;
  }

  private async mark({ tenantId, workspaceId }: Shelf, id: string, isRemoved: boolean): Promise<void> {
    const sql = `update knowledge_source set due_at = now(), is_removed = $3
      where id = $1 and workspace_id = $2 and not is_removed returning id`;
    if ((await this.db.run(tenantId, (tx) => tx.rows(sql, [id, workspaceId, isRemoved]))).length === 0)
      throw notFound('source');
  }

  private async store({ tenantId, workspaceId }: Shelf, botId: string, url: string, title: string): Promise<Source> {
    const repository = this.workspaces.repository(tenantId, workspaceId);
    const files = await filesOn(repository, await repository.main());
    return this.db.run(tenantId, async (tx) => {
      await tx.rows(`select pg_advisory_xact_lock(hashtextextended('sources of ' || $1, 0))`, [workspaceId]);
      const others = await selectSources(tx, 'workspace_id = $1', [workspaceId]);
      if (others.some((other) => other.url === url && !other.isRemoved))
        throw new Refusal('conflict', 'source_exists', 'url: this is already kept in step');
      if (others.length >= MOST_SOURCES)
        throw new Refusal('conflict', 'too_many_sources', `A workspace can have ${MOST_SOURCES} folders and wikis.`);
      const taken = [...files.map(({ path }) => path), ...others.map((other) => other.folder)];
      const wanted = `${KNOWLEDGE}/${nameFor(title)}`;
      let folder = wanted;
      for (let number = 2; taken.some((path) => `${path}/`.startsWith(`${folder}/`)); number++)
        folder = `${wanted} ${number}`;
      const id = newId();
      await tx.rows(
        'insert into knowledge_source (id, workspace_id, bot_id, url, title, folder) values ($1, $2, $3, $4, $5, $6)',
        [id, workspaceId, botId, url, title, folder],
      );
      return {
        id,
        workspaceId,
        botId,
        url,
        title,
        folder,
        isRemoved: false,
        problem: null,
        syncedAt: null,
        isSyncing: true,
        documents: 0,
      };
    });
  }
}
