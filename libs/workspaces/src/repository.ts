import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Git, GitError, readablePath } from './git.js';
import { checkedPath } from './paths.js';

/** One path's new state. Mode `000000` removes it. */
export interface Change {
  rawPath: string;
  mode: string;
  object: string;
}

export interface Authorship {
  author: string;
  subject: string;
  /** Names the act that the commit is. No two commits on `main` have the same one. */
  act: string;
  trailers?: Record<string, string | string[]>;
}

export interface Merge {
  /** Holds conflict markers where there are conflicts. */
  tree: string;
  conflicts: string[];
}

export interface FileContent {
  /** Git's id for the bytes. */
  version?: string;
  size: number;
  bytes: Readable;
}

export const ACT_TRAILER = 'Workmate-Act';

/** Reads and makes objects. It has no working folder, so no path of an agent's choosing is ever opened on the host. */
export class Repository {
  readonly git: Git;

  constructor(folder: string, quarantine?: string) {
    this.git = new Git(folder, quarantine);
  }

  async initialize(): Promise<void> {
    await this.git.line(['init', '--quiet', '--bare', '--template=', '--initial-branch=main']);
  }

  async readFile(commit: string, path: string): Promise<FileContent | undefined> {
    const [entry = ''] = await this.git.fields(['ls-tree', '-z', '--long', commit, '--', checkedPath(path)]);
    const [, type, object = '', size] = entry.split(/\s+/);
    return type === 'blob'
      ? { version: object, size: Number(size), bytes: this.git.stream(['cat-file', 'blob', object]) }
      : undefined;
  }

  /** The objects that `commit` needs and `known` does not have. */
  pack(commit: string, known: string[]): Readable {
    return this.git.stream(['pack-objects', '--revs', '--stdout', '--quiet'], {
      input: [commit, ...known.map((id) => `^${id}`), ''].join('\n'),
    });
  }

  /** Throws unless the commit is there with all its files. Its history is not looked at. */
  async requireWhole(commit: string): Promise<void> {
    await this.git.line(['rev-list', '--objects', '--no-walk', '--quiet', commit, '--']);
  }

  async changes(from: string, to: string): Promise<Change[]> {
    const fields = await this.git.fields(['diff-tree', '-r', '-z', '--no-renames', from, to]);
    return fields.flatMap((field, index) => {
      const [, mode = '', , object = ''] = field.split(' ');
      return index % 2 === 0 ? [{ mode, object, rawPath: fields[index + 1] ?? '' }] : [];
    });
  }

  /** The tree of `base` with `changes` made to it. */
  async treeWith(base: string | undefined, changes: Change[]): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.git.folder, `index-${randomUUID()}`) };
    const input = Buffer.from(
      changes.map(({ mode, object, rawPath }) => `${mode} ${object}\t${rawPath}\0`).join(''),
      'latin1',
    );
    try {
      if (base) await this.git.line(['read-tree', base], { env });
      await this.git.line(['update-index', '-z', '--index-info'], { env, input });
      return await this.git.line(['write-tree'], { env });
    } finally {
      await rm(env.GIT_INDEX_FILE, { force: true });
    }
  }

  async merge(main: string, commit: string): Promise<Merge> {
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', main, commit];
    const [tree, ...conflicts] = await this.git.fields(args, { accept: [1] });
    if (!tree) throw new Error('git merge-tree made no tree.');
    return { tree, conflicts: conflicts.filter(Boolean).map(readablePath) };
  }

  /** Makes the change that leads from `from` to `to` on `onto`, whatever their histories are. */
  async transplant(from: string, to: string, onto: string): Promise<Merge> {
    const side = (act: string, treeish: string): Promise<string> =>
      this.commit(`${treeish}^{tree}`, from, { author: 'Workmate', subject: act, act });
    return this.merge(...(await Promise.all([side('onto', onto), side('to', to)])));
  }

  parentOf(commit: string): Promise<string> {
    return this.git.line(['rev-parse', '--verify', `${commit}^`]);
  }

  /** Undefined where either is unknown here, or they have none. */
  commonAncestor(one: string, other: string): Promise<string | undefined> {
    return this.git.line(['merge-base', one, other]).catch((error: unknown) => {
      if (error instanceof GitError) return undefined;
      throw error;
    });
  }

  commit(
    tree: string,
    parents: string | string[] | undefined,
    { author, subject, act, trailers }: Authorship,
  ): Promise<string> {
    const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');
    const lines = Object.entries({ ...trailers, [ACT_TRAILER]: act }).flatMap(([key, values]) =>
      [values].flat().map((value) => `${key}: ${oneLine(value)}\n`),
    );
    // Git refuses a name that is all punctuation.
    const name = /[\p{L}\p{N}]/u.test(author) ? oneLine(author) : 'Workmate';
    return this.git.line(['commit-tree', tree, ...[parents ?? []].flat().flatMap((parent) => ['-p', parent])], {
      input: `${oneLine(subject)}\n\n${lines.join('')}`,
      env: {
        GIT_AUTHOR_NAME: name,
        GIT_AUTHOR_EMAIL: 'noreply@workmate.invalid',
        GIT_COMMITTER_NAME: 'Workmate',
        GIT_COMMITTER_EMAIL: 'noreply@workmate.invalid',
      },
    });
  }

  /** The same commit, with another tree and parent. */
  async recommit(commit: string, tree: string, parent: string): Promise<string> {
    const original = await this.git.bytes(['cat-file', 'commit', commit]);
    const input = original.toString().replace(/^tree \w+\nparent \w+\n/, `tree ${tree}\nparent ${parent}\n`);
    return this.git.line(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
  }
}
