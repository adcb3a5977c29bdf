import { mkdir, writeFile } from 'node:fs/promises';
import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { CodedError } from '#libs/foundation';
import type { Mask } from '#libs/masking';
import { GitError, readablePath } from './git.js';
import { isProtected } from './paths.js';
import { Quarantine } from './quarantine.js';
import { ACT_TRAILER, type Authorship, type Change, Repository } from './repository.js';
import { scrub, type Scrubbed } from './scrubbing.js';
import type { WorkspaceRepository } from './workspace-repository.js';

const MAX_WORK_MB = 100;

/** A commit, whose parent is on `main`, and the paths that it changes. */
export interface Work {
  commit: string;
  paths: string[];
}

export type Landing = { commit: string } | { conflicts: string[] };

/**
 * Where one conversation's work arrives and, if it is held, stays. It borrows the workspace's objects,
 * so the workspace gets only what lands.
 */
export class ConversationRepository extends Repository {
  constructor(
    folder: string,
    readonly workspace: WorkspaceRepository,
  ) {
    super(folder);
  }

  /**
   * Takes a checkout's files from a sandbox, less the known secrets in them, which are never stored. `send` hands over
   * a pack, and resolves with its tree.
   */
  async receive(
    base: string,
    mask: Mask,
    send: (take: (pack: Readable) => Promise<void>) => Promise<string>,
  ): Promise<Scrubbed> {
    await this.ensureExists();
    const quarantine = await Quarantine.in(this);
    try {
      const tree = await send((pack) => unpack(quarantine, pack));
      const scrubbed = await scrub(quarantine, mask, base, tree);
      if (scrubbed.tree === tree) await quarantine.admit();
      else {
        const clean = await quarantine.commit(scrubbed.tree, base, {
          author: 'Workmate',
          subject: 'mask',
          act: 'mask',
        });
        await unpack(this, quarantine.pack(clean, [base]));
      }
      return scrubbed;
    } finally {
      await quarantine.drop();
    }
  }

  /** Lets `look` see a checkout's files as `receive` would store them, and keeps nothing. */
  async examine<Result>(
    base: string,
    mask: Mask,
    send: (take: (pack: Readable) => Promise<void>) => Promise<string>,
    look: (holder: Repository, tree: string) => Promise<Result>,
  ): Promise<Result> {
    await this.ensureExists();
    const quarantine = await Quarantine.in(this);
    try {
      const tree = await send((pack) => unpack(quarantine, pack));
      return await look(quarantine, (await scrub(quarantine, mask, base, tree)).tree);
    } finally {
      await quarantine.drop();
    }
  }

  /** Makes commits of what differs between `base` and `tree`: one of the protected files, one of the rest. */
  async divide(base: string, tree: string, authorship: Authorship): Promise<{ ordinary?: Work; guarded?: Work }> {
    const changes = await this.changes(base, `${tree}^{tree}`);
    const commitOf = async (part: Change[], act: string): Promise<Work> => ({
      commit: await this.commit(await this.treeWith(base, part), base, { ...authorship, act }),
      paths: part.map(({ rawPath }) => readablePath(rawPath)),
    });
    // A file that takes a folder's place removes what was in it.
    const guardedPaths = changes.map(({ rawPath }) => rawPath).filter(isProtected);
    const guardedFolders = new Set(
      guardedPaths.flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))),
    );
    const { ordinary, guarded } = Object.groupBy(changes, ({ rawPath }) =>
      isProtected(rawPath) || guardedFolders.has(rawPath) ? 'guarded' : 'ordinary',
    );
    return {
      ordinary: ordinary && (await commitOf(ordinary, authorship.act)),
      guarded: guarded && (await commitOf(guarded, `${authorship.act} (protected files of ${tree})`)),
    };
  }

  /** One commit of all that differs, for work that stays off `main`. */
  async whole(base: string, tree: string, authorship: Authorship): Promise<Work | undefined> {
    const paths = (await this.changes(base, `${tree}^{tree}`)).map(({ rawPath }) => readablePath(rawPath));
    return paths.length > 0 ? { commit: await this.commit(tree, base, authorship), paths } : undefined;
  }

  /** Lands a new commit that takes back what `commit` did, but to protected files, which only a maintainer changes. */
  async revert(commit: string, authorship: Authorship): Promise<Landing> {
    const [main, changesBack] = await Promise.all([this.workspace.main(), this.changes(commit, `${commit}^`)]);
    const before = await this.treeWith(
      commit,
      changesBack.filter(({ rawPath }) => !isProtected(rawPath)),
    );
    const { tree, conflicts } = await this.transplant(commit, before, main);
    if (conflicts.length > 0) return { conflicts };
    const { ordinary, guarded } = await this.divide(main, tree, authorship);
    if (guarded) return { conflicts: guarded.paths };
    return ordinary ? this.land(ordinary.commit) : { commit: main };
  }

  /** Every conflict needs an edit that leaves no marker. An untouched file may be binary, and hold only one side. */
  async resolves(conflicted: string, tree: string, conflicts: string[]): Promise<boolean> {
    const edited = new Set((await this.changes(conflicted, tree)).map(({ rawPath }) => readablePath(rawPath)));
    if (!conflicts.every((path) => edited.has(path))) return false;
    const marked = await this.git.fields(
      ['grep', '-l', '-z', '-E', '^(<{7}|>{7}) [0-9a-f]{40}', tree, '--', ...conflicts],
      { accept: [1] },
    );
    return marked.length === 0;
  }

  /** Puts a commit on `main`, rebased if need be. Landing it again, from any process, only finds it there. */
  async land(commit: string, onConflict: 'refuse' | 'overwrite' = 'refuse'): Promise<Landing> {
    const format = `--format=%H%x09%P%x09%(trailers:key=${ACT_TRAILER},valueonly,separator=%x20)`;
    const [, base = '', act] = (await this.git.line(['log', '-1', format, commit])).split('\t');
    for (;;) {
      const main = await this.workspace.main();
      let next = commit;
      if (main !== base) {
        const since = (await this.workspace.git.line(['log', format, `${base}..${main}`]))
          .split('\n')
          .map((line) => line.split('\t'));
        const landed = since.find((fields) => fields[2] === act)?.[0];
        if (landed) return { commit: landed };

        const { tree, conflicts } = await this.merge(main, commit);
        // A merge follows renames, which could carry an ordinary edit into a protected file.
        const own = await this.changes(base, commit);
        const strays = (await this.changes(main, tree)).filter(
          ({ rawPath }) => isProtected(rawPath) && !own.some((change) => change.rawPath === rawPath),
        );
        if (conflicts.length + strays.length > 0 && onConflict === 'refuse') {
          const named = conflicts.length > 0 ? conflicts : strays.map(({ rawPath }) => readablePath(rawPath));
          return { conflicts: await this.overtaken(named, commit, main) };
        }
        next = await this.recommit(
          commit,
          conflicts.length + strays.length > 0 ? await this.treeWith(main, own) : tree,
          main,
        );
      }
      await this.workspace.git.line(['unpack-objects', '-q'], { input: this.pack(next, [main]) });
      if (await this.workspace.moveMain(main, next)) return { commit: next };
    }
  }

  /** Overwriting replaces whole files, so beside the conflicts it costs every later change to a file of `commit`. */
  async overtaken(conflicts: string[], commit: string, tip: string): Promise<string[]> {
    const [own, later] = await Promise.all([this.changes(`${commit}^`, commit), this.changes(`${commit}^`, tip)]);
    const changedLater = new Set(later.map(({ rawPath }) => rawPath));
    const both = own.flatMap(({ rawPath }) => (changedLater.has(rawPath) ? [readablePath(rawPath)] : []));
    return [...new Set([...conflicts, ...both])];
  }

  async ensureExists(): Promise<void> {
    const objects = join(this.git.folder, 'objects');
    const alternates = join(objects, 'info/alternates');
    // A full disk leaves it empty.
    if (statSync(alternates, { throwIfNoEntry: false })?.size) return;
    await mkdir(this.git.folder, { recursive: true, mode: 0o700 });
    await this.initialize();
    // Relative, so that the data folder can move.
    await writeFile(alternates, `${relative(objects, join(this.workspace.git.folder, 'objects'))}\n`, { flush: true });
  }
}

/** A sandbox is never trusted: git checks every object, and that all it refers to is there. */
async function unpack({ git }: Repository, pack: Readable): Promise<void> {
  await git
    .line(['unpack-objects', '-q', '--strict', `--max-input-size=${MAX_WORK_MB * 2 ** 20}`], { input: pack })
    .catch((cause: unknown) => {
      if (!(cause instanceof GitError)) throw cause;
      throw cause.stderr.includes('maximum allowed size')
        ? new CodedError(
            'work_too_large',
            `The changed files were not saved: one turn can add ${MAX_WORK_MB} MB, and they are larger.`,
            { cause },
          )
        : new CodedError('work_rejected', 'The changed files could not be saved, as git refused them.', { cause });
    });
}
