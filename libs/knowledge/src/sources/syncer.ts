import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { type Documents, PlatformError, type ShelvedDocument } from '#libs/conversations';
import { CodedError, CONFIG, type Config, Refusal } from '#libs/foundation';
import { DueWork, TenantDb } from '#libs/tenancy';
import { type Change, Intake, rawPath, Workspaces } from '#libs/workspaces';
import { markUnread } from '../knowledge.js';
import { Problem } from '../problems.js';
import { filesOn, formatOf } from '../shelf.js';
import { pathsFor } from './paths.js';
import { selectSources, type Source, Sources } from './sources.js';

/** Each sync counts against the company's monthly quota of calls. */
const EVERY_MS = 3600_000;
const MOST_DOCUMENTS = 2000;
const PER_COMMIT = 50;
/** Feishu gives five documents a second. */
const PAUSE_MS = 200;
const NO_OBJECT = '0'.repeat(40);

interface Copy {
  path: string;
  version: string | null;
  problem: Problem | null;
}

const removal = (path: string): Change => ({ rawPath: rawPath(path), mode: '000000', object: NO_OBJECT });
const versionOf = ({ key, version }: ShelvedDocument): string => `${key} ${version}`;

/** A worker's part: makes each source's folder hold what the source holds. Every step can be done again. */
@Injectable()
export class Syncer extends DueWork {
  constructor(
    @Inject(CONFIG) config: Config,
    db: TenantDb,
    private readonly sources: Sources,
    private readonly workspaces: Workspaces,
    private readonly intake: Intake,
  ) {
    super(db, {
      table: 'knowledge_source',
      lookUp: 'tenants_with_due_sources',
      leaseMs: config.turns.leaseMs,
    });
  }

  protected async work(tenantId: string, id: string, signal: AbortSignal): Promise<number | undefined> {
    const write = (sql: string, ...values: unknown[]): Promise<unknown> =>
      this.db.run(tenantId, (tx) => tx.rows(sql, [id, ...values]));
    const [source] = await this.db.run(tenantId, (tx) => selectSources(tx, 'id = $1', [id]));
    if (!source) return undefined;
    if (source.isRemoved) {
      await this.keepOnly(tenantId, source, []);
      await write('delete from knowledge_source where id = $1');
      return undefined;
    }
    try {
      await this.sync(tenantId, source, signal);
      await write('update knowledge_source set problem = null, synced_at = now() where id = $1');
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      // Only Feishu's own "gone" or "not yours" removes anything, and never an outage.
      if (error.code === 'document_closed') await this.keepOnly(tenantId, source, []);
      await write('update knowledge_source set problem = $2 where id = $1', error.message);
    }
    return EVERY_MS;
  }

  private async sync(tenantId: string, source: Source, signal: AbortSignal): Promise<void> {
    const documents = await this.sources.documentsOf(tenantId, source.botId);
    if (!documents) throw new CodedError('no_documents', 'Its bot has no Feishu app any more. Connect one again.');
    const wanted = pathsFor(source.folder, await documents.list(source.url, MOST_DOCUMENTS, signal));
    const copies = await this.keepOnly(tenantId, source, [...wanted.keys()]);
    const repository = this.workspaces.repository(tenantId, source.workspaceId);
    const present = new Set((await filesOn(repository, await repository.main())).map(({ path }) => path));
    const isDone = (path: string, document: ShelvedDocument): boolean => {
      const copy = copies.get(path);
      return copy?.version === versionOf(document) && (copy.problem !== null || present.has(path));
    };
    const due = [...wanted].filter(([path, document]) => !isDone(path, document));
    while (due.length > 0) await this.copy(tenantId, source, documents, due.splice(0, PER_COMMIT), signal);
  }

  /** Removes the source's other copies, and no file of anyone else's. Resolves with those that stay. */
  private async keepOnly(tenantId: string, source: Source, paths: string[]): Promise<Map<string, Copy>> {
    const sql = 'select path, version, problem from knowledge_copy where source_id = $1';
    const copies = await this.db.run(tenantId, (tx) => tx.rows<Copy>(sql, [source.id]));
    const gone = [...new Set(copies.map(({ path }) => path)).difference(new Set(paths))];
    if (gone.length > 0) {
      await this.commit(tenantId, source, gone.map(removal));
      await this.db.run(tenantId, (tx) =>
        tx.rows('delete from knowledge_copy where source_id = $1 and path = any($2)', [source.id, gone]),
      );
    }
    return new Map(copies.map((copy) => [copy.path, copy]));
  }

  private async copy(
    tenantId: string,
    source: Source,
    documents: Documents,
    batch: [path: string, ShelvedDocument][],
    signal: AbortSignal,
  ): Promise<void> {
    const { git } = this.workspaces.repository(tenantId, source.workspaceId);
    const changes: Change[] = [];
    const copies: (Copy & { url: string })[] = [];
    for (const [path, document] of batch) {
      const bytes = await this.fetch(tenantId, documents, path, document, signal).catch(problemOf);
      const problem = typeof bytes === 'string' ? bytes : null;
      if (typeof bytes !== 'string')
        changes.push({
          rawPath: rawPath(path),
          mode: '100644',
          object: await git.line(['hash-object', '-w', '--stdin'], { input: bytes }),
        });
      else if (problem !== 'unavailable') changes.push(removal(path));
      const mayPass = problem === 'unavailable' || problem === 'document_closed';
      copies.push({ path, url: document.url, version: mayPass ? null : versionOf(document), problem });
    }
    const note = (rows: typeof copies): Promise<unknown> =>
      this.db.run(tenantId, (tx) =>
        tx.rows(
          `insert into knowledge_copy (source_id, path, url, version, problem)
           select $1, * from json_to_recordset($2) as copy (path text, url text, version text, problem text)
           on conflict (tenant_id, source_id, path) do update set url = excluded.url, version = excluded.version, problem = excluded.problem`,
          [source.id, JSON.stringify(rows)],
        ),
      );
    await note(copies.map((copy) => ({ ...copy, version: null })));
    await this.commit(tenantId, source, changes);
    await note(copies);
  }

  private async fetch(
    tenantId: string,
    documents: Documents,
    path: string,
    document: ShelvedDocument,
    signal: AbortSignal,
  ): Promise<Buffer | Problem> {
    if (document.form === 'unsupported' || !formatOf(path)) return 'unsupported';
    await sleep(PAUSE_MS, undefined, { signal });
    const content = await documents.read(document, signal);
    const bytes =
      document.form === 'file' ? content : Buffer.concat([Buffer.from(`Source: <${document.url}>\n\n`), content]);
    await this.intake.admitFile(tenantId, path, bytes);
    return bytes;
  }

  private async commit(tenantId: string, { workspaceId, title }: Source, changes: Change[]): Promise<void> {
    const authorship = { author: 'Workmate', subject: `Keep "${title}" in step`, act: `sync ${newId()}` };
    await this.workspaces.repository(tenantId, workspaceId).amend(authorship, () => changes);
    await this.db.run(tenantId, (tx) => markUnread(tx, workspaceId));
  }
}

/** One document's trouble does not stop a sync. The app's own does, and so does a full disk. */
function problemOf(error: unknown): Problem {
  const known = error instanceof Refusal && Problem.safeParse(error.code).data;
  if (known) return known;
  if (error instanceof PlatformError && ['rejected', 'unclear'].includes(error.trouble)) return 'unavailable';
  throw error;
}
