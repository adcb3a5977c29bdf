import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Citations } from '#libs/conversations';
import { stemmerFor, wordsOf } from '#libs/memory';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Workspaces } from '#libs/workspaces';
import { marked, type Part } from './passages.js';
import type { Problem } from './problems.js';
import { filesOn, treeOf } from './shelf.js';

const MOST_TERMS = 24;
const PATIENCE_MS = 30_000;
const LOOK_EVERY_MS = 200;
const LISTED_PROBLEMS = 1000;

export interface Shelf {
  tenantId: string;
  workspaceId: string;
}

export interface Hit extends Part {
  path: string;
  /** Where it was copied from or, for any other file, in the console. */
  url: string;
}

export interface Standing {
  /** False while new files are still being read. */
  isCurrent: boolean;
  readFiles: number;
  problems: { path: string; problem: Problem }[];
}

/** BM25 over passages. Row-level security rules out a GIN index, and a scan needs no upkeep. */
const BEST = `
  with passage as not materialized (
    select file_id, number, terms from knowledge_passage where file_id = any(array(select id from knowledge_file where workspace_id = $1))
  ), whole as (select count(*)::float8 as passages, avg(octet_length(terms))::float8 as usual from passage),
  found as (
    select file_id, number, octet_length(terms) as size, count(*) over (partition by term) as holding,
      (octet_length(terms) - octet_length(replace(terms, term, ''))) / octet_length(term) as count
    from passage, unnest($2::text[]) as term where strpos(terms, term) > 0
  ), best as (
    select file_id, number,
      sum(ln(1 + (passages - holding + 0.5) / (holding + 0.5)) * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * size / usual))) as score
    from found, whole group by file_id, number order by score desc, file_id, number limit $3
  )
  select path, blob, place, text, (select slug from workspace where id = $1) as workspace,
    (select min(c.url) from knowledge_copy c join knowledge_source s on s.id = source_id where s.workspace_id = $1 and c.path = f.path) as url
  from best join knowledge_passage using (file_id, number) join knowledge_file f on f.id = file_id order by score desc, path, number`;

export async function markUnread(tx: TenantTx, workspaceId: string): Promise<void> {
  const sql =
    'insert into knowledge_index (id, due_at) values ($1, now()) on conflict (tenant_id, id) do update set due_at = now()';
  await tx.rows(sql, [workspaceId]);
}

/** Searches the text of a workspace's `knowledge/`. However that has changed, whoever looks has it read. */
@Injectable()
export class Knowledge {
  constructor(
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly citations: Citations,
  ) {}

  /** Resolves with whether all of it has been read. If not, a worker is asked to. */
  async notice({ tenantId, workspaceId }: Shelf): Promise<boolean> {
    const repository = this.workspaces.repository(tenantId, workspaceId);
    const tree = await treeOf(repository, await repository.main());
    return this.db.run(tenantId, async (tx) => {
      const sql = 'select tree, due_at <= now() as "isDue" from knowledge_index where id = $1';
      const [index] = await tx.rows<{ tree: string | null; isDue: boolean | null }>(sql, [workspaceId]);
      if (index?.tree === tree) return !index.isDue;
      if (!index?.isDue) await markUnread(tx, workspaceId);
      return false;
    });
  }

  async standing(shelf: Shelf): Promise<Standing> {
    const isCurrent = await this.notice(shelf);
    const [[read], problems] = await this.db.run(shelf.tenantId, (tx) =>
      Promise.all([
        tx.rows<{ count: number }>(
          'select count(*)::int from knowledge_file where workspace_id = $1 and problem is null',
          [shelf.workspaceId],
        ),
        tx.rows<Standing['problems'][number]>(
          `select * from (select path, problem from knowledge_file where workspace_id = $1 and problem is not null
             union select path, c.problem from knowledge_copy c join knowledge_source s on s.id = source_id
               where workspace_id = $1 and c.problem is not null) as problems
           order by problem in ('unsupported', 'empty'), path limit ${LISTED_PROBLEMS}`,
          [shelf.workspaceId],
        ),
      ]),
    );
    return { isCurrent, readFiles: read?.count ?? 0, problems };
  }

  /** It waits a while for new files to be read. `wake` hurries the worker that is to do so. */
  async search(shelf: Shelf, query: string, limit: number, signal?: AbortSignal, wake?: () => void): Promise<Hit[]> {
    const { tenantId, workspaceId } = shelf;
    const until = Date.now() + PATIENCE_MS;
    let isCurrent: boolean;
    while (!(isCurrent = await this.notice(shelf)) && Date.now() < until) {
      wake?.();
      await sleep(LOOK_EVERY_MS, undefined, { signal });
    }
    const rows = await this.db.run(tenantId, async (tx) => {
      const words = wordsOf(query, true);
      const terms = [...new Set((await stemmerFor(tx, words))(words))].slice(0, MOST_TERMS);
      // A character that stands alone is found within the pairs that a text is cut into.
      const wanted = terms.map((term) => (/^\p{sc=Han}$/u.test(term) ? term : marked(term)));
      return tx.rows<Omit<Hit, 'url'> & { blob: string; workspace: string; url: string | null }>(BEST, [
        workspaceId,
        wanted,
        limit,
      ]);
    });
    const repository = this.workspaces.repository(tenantId, workspaceId);
    const present = isCurrent ? undefined : await filesOn(repository, await repository.main());
    return rows
      .filter(({ path, blob }) => present?.some((file) => file.path === path && file.blob === blob) ?? true)
      .map(({ path, place, text, workspace, url }) => ({
        path,
        place,
        text,
        url:
          url ?? this.citations.absolute(`/workspaces/${workspace}/file?${new URLSearchParams({ path }).toString()}`),
      }));
  }
}
