import { isUtf8 } from 'node:buffer';
import { Inject, Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { MAX_FILE_BYTES } from '#libs/conversations';
import { CONFIG, type Config, storableText } from '#libs/foundation';
import { stemmerFor, wordsOf } from '#libs/memory';
import { Sandboxes } from '#libs/sandbox';
import { currentTenant, DueWork, KnownSecrets, TenantDb, type TenantTx } from '#libs/tenancy';
import { type Repository, Workspaces } from '#libs/workspaces';
import { extract, type Extracted, MOST_TEXT_BYTES } from './extraction.js';
import { marked, type Part, partsOfMarkdown, passagesOf } from './passages.js';
import type { Problem } from './problems.js';
import { filesOn, formatOf, KNOWLEDGE, type ShelvedFile, treeOf } from './shelf.js';

/** A search reads all of it. */
const INDEX_BYTES = 50 * 2 ** 20;
/** Then other tenants get their turn. */
const STINT_MS = 60_000;
const PASSAGES_AT_ONCE = 100;
const TOOLBOX_AWAITED_MS = 15 * 60_000;

/** A worker's part: reads what is new in each workspace's `knowledge/`. */
@Injectable()
export class KnowledgeIndexer extends DueWork {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly sandboxes: Sandboxes,
    private readonly secrets: KnownSecrets,
  ) {
    super(db, {
      table: 'knowledge_index',
      lookUp: 'tenants_with_unread_knowledge',
      leaseMs: config.turns.leaseMs,
    });
  }

  protected async work(tenantId: string, workspaceId: string, signal: AbortSignal): Promise<number | undefined> {
    const repository = this.workspaces.repository(tenantId, workspaceId);
    const main = await repository.main();
    const files = await filesOn(repository, main);
    const [unread, { sandboxImage: image }] = await this.db.run(tenantId, (tx) =>
      Promise.all([forgetChanged(tx, workspaceId, files), currentTenant(tx)]),
    );
    const until = Date.now() + STINT_MS;
    const store = (file: ShelvedFile, extracted: Extracted): Promise<void> =>
      this.db.run(tenantId, (tx) => this.store(tx, workspaceId, file, extracted));

    const forSandbox: ShelvedFile[] = [];
    for (const file of unread) {
      if (Date.now() > until || signal.aborted) return 0;
      const extracted = await readPlainly(repository, file);
      if (extracted) await store(file, extracted);
      else forSandbox.push(file);
    }
    let lacksToolbox = false;
    if (forSandbox.length > 0)
      await this.sandboxes.aside({ id: workspaceId, tenantId, image }, signal, async (desk) => {
        // At least one, however long the sandbox took to start.
        do {
          const [file] = forSandbox.splice(0, 1) as [ShelvedFile];
          const bytes = (): ReturnType<Repository['git']['stream']> =>
            repository.git.stream(['cat-file', 'blob', file.blob]);
          const extracted: Extracted = lacksToolbox
            ? { problem: 'no_toolbox' }
            : await extract(desk, { ...file, bytes: bytes() }, signal);
          lacksToolbox = 'problem' in extracted && extracted.problem === 'no_toolbox';
          await store(file, extracted);
        } while (forSandbox.length > 0 && (lacksToolbox || Date.now() < until));
      });
    if (forSandbox.length > 0) return 0;
    const tree = await treeOf(repository, main);
    await this.db.run(tenantId, (tx) =>
      tx.rows('update knowledge_index set tree = $2 where id = $1', [workspaceId, tree]),
    );
    return lacksToolbox && this.config.sandbox.hasToolbox ? TOOLBOX_AWAITED_MS : undefined;
  }

  private async store(
    tx: TenantTx,
    workspaceId: string,
    { path, blob }: ShelvedFile,
    extracted: Extracted,
  ): Promise<void> {
    const [mask, [used]] = await Promise.all([
      this.secrets.maskOf(tx),
      tx.rows<{ bytes: number }>(
        'select sum(text_bytes)::float8 as bytes from knowledge_file where workspace_id = $1',
        [workspaceId],
      ),
    ]);
    // Inside an Office file a secret is compressed, and so was not seen on its way in.
    const clean = (text: string): string => mask.text(storableText(text));
    const parts =
      'parts' in extracted
        ? extracted.parts.map(({ place, text }) => ({ place: clean(place), text: clean(text) }))
        : [];
    const bytes = parts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
    const problem = 'problem' in extracted ? extracted.problem : problemWith(bytes, used?.bytes ?? 0);
    const id = newId();
    await tx.rows(
      'insert into knowledge_file (id, workspace_id, path, blob, text_bytes, problem) values ($1, $2, $3, $4, $5, $6)',
      [id, workspaceId, path, blob, problem ? 0 : bytes, problem],
    );
    const passages = problem ? [] : passagesOf(parts);
    const title = path.slice(KNOWLEDGE.length + 1).replace(/\.\w+$/, '');
    for (let first = 0; first < passages.length; first += PASSAGES_AT_ONCE)
      await addPassages(tx, id, title, first, passages.slice(first, first + PASSAGES_AT_ONCE));
  }
}

function problemWith(bytes: number, used: number): Problem | undefined {
  if (bytes === 0) return 'empty';
  if (bytes > MOST_TEXT_BYTES) return 'too_large';
  return used + bytes > INDEX_BYTES ? 'index_full' : undefined;
}

/** Resolves with the files that are to be read. A problem that is not the file's own is looked at again. */
async function forgetChanged(tx: TenantTx, workspaceId: string, files: ShelvedFile[]): Promise<ShelvedFile[]> {
  const sql = 'select id, path, blob, problem from knowledge_file where workspace_id = $1';
  const rows = await tx.rows<{ id: string; path: string; blob: string; problem: Problem | null }>(sql, [workspaceId]);
  const blobs = new Map(files.map(({ path, blob }) => [path, blob]));
  const isChanged = ({ path, blob }: (typeof rows)[number]): boolean => blobs.get(path) !== blob;
  const again = ['no_toolbox', ...(rows.some(isChanged) ? ['index_full'] : [])];
  const { stale = [], kept = [] } = Object.groupBy(rows, (row) =>
    isChanged(row) || again.includes(row.problem ?? '') ? 'stale' : 'kept',
  );
  await tx.rows('delete from knowledge_file where id = any($1)', [stale.map(({ id }) => id)]);
  const known = new Set(kept.map(({ path }) => path));
  return [...new Map(files.filter(({ path }) => !known.has(path)).map((file) => [file.path, file])).values()];
}

/** Undefined where it takes a reader, and so a sandbox. */
async function readPlainly({ git }: Repository, { path, blob, size }: ShelvedFile): Promise<Extracted | undefined> {
  const format = formatOf(path);
  if (!format) return { problem: 'unsupported' };
  if (size > (format === 'plain' ? MOST_TEXT_BYTES : MAX_FILE_BYTES)) return { problem: 'too_large' };
  if (format === 'office') return undefined;
  const bytes = await git.bytes(['cat-file', 'blob', blob]);
  return isUtf8(bytes) && !bytes.includes(0) ? { parts: partsOfMarkdown(new TextDecoder().decode(bytes)) } : undefined;
}

/** Each passage has the words of its file's path and of its place too. */
async function addPassages(
  tx: TenantTx,
  fileId: string,
  title: string,
  first: number,
  passages: Part[],
): Promise<void> {
  const words = passages.map(({ place, text }) =>
    wordsOf(`${title}\n${place.replace(/^(page|slide|sheet) \d*/, '')}\n${text}`, true),
  );
  const termsOf = await stemmerFor(tx, words.flat());
  await tx.rows(
    `insert into knowledge_passage (file_id, number, place, terms, text)
     select $1, $2 + number, place, terms, text from unnest($3::text[], $4::text[], $5::text[]) with ordinality as p (place, terms, text, number)`,
    [
      fileId,
      first,
      passages.map(({ place }) => place),
      words.map((each) => termsOf(each).map(marked).join('')),
      passages.map(({ text }) => text),
    ],
  );
}
