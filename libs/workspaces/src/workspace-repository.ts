import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { LRUCache } from 'lru-cache';
import { notFound, type Page, pageOf, type PageRequest, Refusal, sha256 } from '#libs/foundation';
import { rawPath, readablePath } from './git.js';
import { APPROVED_PATHS, checkedPath } from './paths.js';
import { ACT_TRAILER, type Authorship, type Change, Repository } from './repository.js';

/** For what is pushed or imported. A few small trees that repeat each other can stand for billions of files. */
export const MOST_PATHS = 200_000;

const MAIN = 'refs/heads/main';
const ABANDONED_LOCK_MS = 30_000;

/** Which commit has which instructions never changes, and every turn asks. */
const approvedEntries = new LRUCache<string, string[]>({ max: 1000 });

/** A workspace's bare repository. It holds what is on `main`, and nothing that is held or private. */
export class WorkspaceRepository extends Repository {
  async createEmpty(): Promise<void> {
    await mkdir(this.git.folder, { recursive: true, mode: 0o700 });
    await this.initialize();
  }

  async create(templateFolder: string, authorship: Authorship): Promise<void> {
    await this.createEmpty();
    const tree = await this.treeWith(undefined, await this.filesOf(templateFolder));
    await this.git.line(['update-ref', MAIN, await this.commit(tree, undefined, authorship)]);
  }

  /** Adds the folders' files to `main`, except where that has a file which is not just as `plainFolder` has it. */
  async furnish(folders: string[], plainFolder: string, authorship: Authorship): Promise<void> {
    const [plain = [], ...added] = await Promise.all([plainFolder, ...folders].map((folder) => this.filesOf(folder)));
    const replaceable = new Set(plain.map(({ object }) => object));
    await this.amend(authorship, async (main) => {
      const entries = (await this.git.fields(['ls-tree', '-r', '-z', main])).map((entry) => entry.split(/\t(.*)/s));
      const taken = entries.flatMap(([about = '', path = '']) => (replaceable.has(about.slice(-40)) ? [] : `${path}/`));
      const isFree = ({ rawPath }: Change): boolean =>
        !taken.some((path) => `${rawPath}/`.startsWith(path) || path.startsWith(`${rawPath}/`));
      return added.flat().filter(isFree);
    });
  }

  /** Makes one commit of the changes that `plan` finds for `main` as it is then, unless they change nothing. */
  async amend(authorship: Authorship, plan: (main: string) => Change[] | Promise<Change[]>): Promise<void> {
    for (;;) {
      const main = await this.main();
      const tree = await this.treeWith(main, await plan(main));
      if ((await this.changes(main, tree)).length === 0) return;
      if (await this.moveMain(main, await this.commit(tree, main, authorship))) return;
    }
  }

  /** Reads the ref's own file where there is one, which saves every turn a process. */
  async main(): Promise<string> {
    const loose = await readFile(join(this.git.folder, MAIN), 'utf8').catch(() => undefined);
    return loose?.trim() ?? this.git.line(['rev-parse', '--verify', MAIN]);
  }

  /** What has moved `main` from one commit to a later one, oldest first. */
  async actsBetween(from: string, to: string): Promise<{ parent: string; act: string }[]> {
    const format = `--format=%P%x09%(trailers:key=${ACT_TRAILER},valueonly,separator=%x20)`;
    const commits = await this.git.fields(['log', '-z', '--first-parent', '--reverse', format, `${from}..${to}`]);
    return commits.map((line) => ({ parent: line.slice(0, 40), act: line.slice(line.indexOf('\t') + 1) }));
  }

  /** Compare-and-swap: false if `main` is no longer at `from`. */
  async moveMain(from: string, to: string): Promise<boolean> {
    try {
      await this.git.line(['update-ref', MAIN, to, from]);
      return true;
    } catch (error) {
      if ((await this.main()) !== from || (await this.isLocked())) return false;
      throw error;
    }
  }

  /** `replaces` is the version that the writer has seen, or null for a file that is meant to be new. */
  async writeFile(path: string, content: Buffer, authorship: Authorship, replaces?: string | null): Promise<string> {
    const change: Change = {
      rawPath: rawPath(checkedPath(path)),
      mode: '100644',
      object: await this.git.line(['hash-object', '-w', '--stdin'], { input: content }),
    };
    for (;;) {
      const main = await this.main();
      const [entry = ''] = await this.git.fields(['ls-tree', '-z', main, '--', path]);
      if (entry.includes(` blob ${change.object}\t`)) return main;
      if (replaces === null && entry)
        throw new Refusal('conflict', 'file_exists', 'There is already a file or folder of this name.');
      if (replaces && !entry.includes(` blob ${replaces}\t`))
        throw new Refusal('conflict', 'file_changed', 'Someone has changed or removed the file since you opened it.');
      const tree = await this.treeWith(main, [entry.startsWith('100755') ? { ...change, mode: '100755' } : change]);
      // Git would let a file replace a folder, and silently skips a name that it finds unsafe.
      const made = await this.changes(main, tree);
      if (made.length === 0) throw new Refusal('invalid', 'invalid_path', 'Git does not allow this path.');
      if (made.length > 1)
        throw new Refusal('conflict', 'path_in_use', 'The path is that of a folder, or leads through a file.');
      const commit = await this.commit(tree, main, authorship);
      if (await this.moveMain(main, commit)) return commit;
    }
  }

  async removeFile(path: string, authorship: Authorship): Promise<string> {
    for (;;) {
      const main = await this.main();
      const [entry = ''] = await this.git.fields(['ls-tree', '-z', main, '--', checkedPath(path)]);
      const [, type, object = ''] = entry.split(/\s/);
      if (type !== 'blob') throw notFound('file');
      const tree = await this.treeWith(main, [{ rawPath: rawPath(path), mode: '000000', object }]);
      const commit = await this.commit(tree, main, authorship);
      if (await this.moveMain(main, commit)) return commit;
    }
  }

  /** Changes whenever the instructions, skills or tools do. */
  async approvedDigest(commit: string): Promise<string> {
    return sha256((await this.approvedEntries(commit)).join('\0'));
  }

  /** Instructions, skills and tools as a tar archive. */
  async approvedArchive(commit: string): Promise<Readable> {
    const input = Buffer.from((await this.approvedEntries(commit)).map((entry) => `${entry}\0`).join(''), 'latin1');
    return this.git.stream(['archive', '--format=tar', await this.git.line(['mktree', '-z'], { input })]);
  }

  async listFiles({ after = '', limit }: PageRequest): Promise<Page<{ id: string; path: string; size: number }>> {
    const entries = await this.git.fields(['ls-tree', '-r', '-z', '--long', MAIN]);
    const files = entries.flatMap((entry) => {
      const raw = entry.slice(entry.indexOf('\t') + 1);
      // Git lists paths in the order of their bytes.
      return raw > rawPath(after)
        ? [{ id: readablePath(raw), path: readablePath(raw), size: Number(entry.split(/\s+/)[3]) || 0 }]
        : [];
    });
    return pageOf(files, limit);
  }

  private async filesOf(folder: string): Promise<Change[]> {
    const entries = await readdir(folder, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    const objects = await this.git.line(['hash-object', '-w', '--no-filters', '--', ...files]);
    return objects.split('\n').map((object, index) => ({
      mode: '100644',
      object,
      rawPath: rawPath(relative(folder, files[index] ?? '')),
    }));
  }

  private async approvedEntries(commit: string): Promise<string[]> {
    const entries =
      approvedEntries.get(commit) ?? (await this.git.fields(['ls-tree', '-z', commit, '--', ...APPROVED_PATHS]));
    approvedEntries.set(commit, entries);
    return entries;
  }

  /** Removes a lock that a crash left behind, which would otherwise block the workspace for good. */
  private async isLocked(): Promise<boolean> {
    const lock = join(this.git.folder, `${MAIN}.lock`);
    const stats = await stat(lock).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_LOCK_MS) await rm(lock, { force: true });
    return stats !== undefined;
  }
}
