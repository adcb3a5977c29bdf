import { notFound, type Page, pageOf, type PageRequest } from '#libs/foundation';
import { diffOf, type FileChange, fileChangesOf } from './diffs.js';
import { readablePath } from './git.js';
import { checkedPath } from './paths.js';
import type { WorkspaceRepository } from './workspace-repository.js';

export interface FolderEntry {
  id: string;
  name: string;
  kind: 'folder' | 'file';
  size: number | null;
}

export interface Commit {
  id: string;
  author: string;
  subject: string;
  at: Date;
}

const FORMAT = '--format=%H%x00%an%x00%s%x00%ct';

/** Folders first. `after` is a count, since the order is not git's. */
export async function folderOf(
  repository: WorkspaceRepository,
  path: string,
  { after, limit }: PageRequest,
): Promise<Page<FolderEntry>> {
  const within = path ? ['--', `${checkedPath(path)}/`] : [];
  const lines = await repository.git.fields(['ls-tree', '-z', '--long', await repository.main(), ...within]);
  if (path && lines.length === 0) throw notFound('folder');
  const entries = lines.flatMap((line): Omit<FolderEntry, 'id'>[] => {
    const [, type, , size] = line.split(/\s+/);
    const name =
      readablePath(line.slice(line.indexOf('\t') + 1))
        .split('/')
        .at(-1) ?? '';
    return type === 'commit'
      ? []
      : [type === 'tree' ? { name, kind: 'folder', size: null } : { name, kind: 'file', size: Number(size) }];
  });
  const { folder = [], file = [] } = Object.groupBy(entries, ({ kind }) => kind);
  const from = Number(after ?? 0);
  const wanted = [...folder, ...file].slice(from, from + limit + 1);
  return pageOf(
    wanted.map((entry, index) => ({ ...entry, id: String(from + index + 1) })),
    limit,
  );
}

/** Newest first, along `main` itself. */
export async function historyOf(
  repository: WorkspaceRepository,
  path: string,
  { after, limit }: PageRequest,
): Promise<Page<Commit>> {
  const from = after ? ['--skip=1', await onMain(repository, after)] : [await repository.main()];
  const commits = await log(repository, [
    `--max-count=${limit + 1}`,
    '--first-parent',
    ...from,
    '--',
    ...(path ? [checkedPath(path)] : []),
  ]);
  return pageOf(commits, limit);
}

export async function commitOf(
  repository: WorkspaceRepository,
  id: string,
): Promise<Commit & { files: FileChange[]; diff: string }> {
  await onMain(repository, id);
  const [[commit], files, diff] = await Promise.all([
    log(repository, ['--max-count=1', id]),
    fileChangesOf(repository, id),
    diffOf(repository, id),
  ]);
  if (!commit) throw notFound('commit');
  return { ...commit, files: files.slice(0, 1000), diff };
}

async function onMain(repository: WorkspaceRepository, id: string): Promise<string> {
  const isOnMain = /^[0-9a-f]{40}$/.test(id) && (await repository.commonAncestor(id, await repository.main())) === id;
  if (!isOnMain) throw notFound('commit');
  return id;
}

async function log({ git }: WorkspaceRepository, args: string[]): Promise<Commit[]> {
  const fields = (await git.fields(['log', '-z', FORMAT, ...args])).map(readablePath);
  return Array.from({ length: Math.floor(fields.length / 4) }, (_, index) => {
    const [id = '', author = '', subject = '', seconds] = fields.slice(index * 4);
    // Whoever pushes a commit chooses its date.
    return { id, author, subject, at: new Date(Math.min(Number(seconds) * 1000 || 0, Date.now())) };
  });
}
