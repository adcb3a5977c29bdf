import { PassThrough, Readable, type Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Args, Result } from '#libs/runner-protocol';
import type { Processes } from './processes.js';

const BLOCK_BYTES = 4096;

// The agent can do anything to this repository. That harms only itself, as git runs with its rights and the host
// checks what comes out; these settings just keep what it left behind from getting in the way.
const ENTER = `set -e
  chmod u+rwx "$DESK/checkout"; cd "$DESK/checkout"
  export GIT_DIR=.git GIT_WORK_TREE=. GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1`;

const CONFIG = `[core]
  repositoryformatversion = 0
  hooksPath = /dev/null
  sparseCheckout = true
  quotePath = false
  untrackedCache = true
[gc]
  auto = 0
[user]
  name = Workmate
  email = noreply@workmate.invalid
`;

// The files are the workspace's bytes, whatever a committed .gitattributes asks for.
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding';

const SYNC = `${ENTER}
  find . -type p -delete 2>/dev/null || true
  commit=$1 fresh=$2 keep=$3 config=$4 patterns=$5
  if $fresh; then
    chmod -R u+rwX . 2>/dev/null || true
    if $keep; then rm -rf .git; else find . -mindepth 1 -delete; fi
    git init -q --template=; mkdir .git/info; echo __pycache__/ >.git/info/exclude
  fi
  mkdir -p .git/info; rm -f .git/index.lock .git/MERGE_HEAD
  printf %s "$config" >.git/config; printf %s "$patterns" >.git/info/sparse-checkout; echo '${ATTRIBUTES}' >.git/info/attributes
  echo 'ref: refs/heads/main' >.git/HEAD
  git index-pack --stdin >/dev/null
  if $keep; then git reset -q "$commit"; git sparse-checkout reapply; else git reset -q --hard "$commit"; git clean -ffdq; fi
  echo "$commit" >.git/workmate-base`;

const READ_BASE = 'cd "$DESK/checkout/.git" && test -f workmate-base && head -c 40 workmate-base';

const STATUS = `cd "$DESK/checkout" && GIT_CONFIG_GLOBAL=/dev/null exec git --git-dir=.git -c core.fsmonitor=false status --porcelain=v2 --branch -unormal 2>&1`;

// A repository made inside the checkout would be stored as a mere pointer, and its files lost.
// Only files that cannot be read get a new mode, since git hashes every file that has had one.
const FROM_BASE = `${ENTER}
  find . -name .git ! -path ./.git -prune -exec sh -c 'chmod -R u+rwX "$@"; rm -rf "$@"' sh {} + \\
    -o -type p -exec rm -f {} + \\
    -o -type d ! -perm -700 -exec chmod u+rwx {} ';' \\
    -o -type f ! -perm -400 -exec chmod u+r {} + 2>/dev/null || true
  printf %s "$2" >.git/config; rm -f .git/index.lock
  git reset -q --no-refresh "$1"`;

const SNAPSHOT = `${FROM_BASE}
  git add --all --sparse
  tree=$(git write-tree); commit=$(git commit-tree "$tree" -p "$1" -m snapshot)
  printf '%s\\n^%s\\n' "$commit" "$1" | git pack-objects --revs --stdout --quiet >&3
  echo "$tree"`;

const LIST_CHANGED = `${FROM_BASE}
  git ls-files -z --others --modified --exclude-standard | xargs -0r stat --printf '%s %n\\0' -- >&3 2>/dev/null || true`;

const REMOVE = `${ENTER}
  xargs -0r rm -rf --`;

// It fails for the files that are new, and still puts back the others.
const PUT_BACK = `${ENTER}
  git checkout-index -q -f -z --stdin || true`;

/** A conversation's working copy of its workspace. It is a cache: the host can always make it anew. */
export class Checkout {
  /** The commit that the files are known to equal. */
  private cleanAt: string | undefined;
  /** That commit as the turn found it, until the checkout is moved or looked at. */
  private foundCleanAt: string | undefined;
  private hidden: string[] = [];

  constructor(private readonly processes: Processes) {}

  /** What a turn finds. From here on the files count as changed, until `differsFrom` sees otherwise. */
  async take(hidden = this.hidden): Promise<Result<'begin'>['checkout']> {
    const { cleanAt } = this;
    [this.cleanAt, this.foundCleanAt] = [undefined, cleanAt];
    if (cleanAt) return { commit: cleanAt, clean: hidden.join() === this.hidden.join() };
    const noted = (await this.processes.run(READ_BASE, []).catch(() => '')).trim();
    return /^[0-9a-f]{40}$/.test(noted) ? { commit: noted, clean: false } : null;
  }

  async sync({ commit, hidden, fresh, keepFiles }: Args<'sync'>, pack: Readable): Promise<Result<'sync'>> {
    [this.cleanAt, this.foundCleanAt, this.hidden] = [undefined, undefined, hidden];
    const patterns = ['/*', ...hidden.map((path) => `!/${path}`), ''].join('\n');
    await this.processes.run(SYNC, [commit, String(fresh), String(keepFiles), CONFIG, patterns], { input: pack });
    return {};
  }

  async differsFrom(base: string, isUntouched: boolean): Promise<boolean> {
    const isClean = (isUntouched && this.foundCleanAt === base) || (await this.isCleanAt(base));
    [this.cleanAt, this.foundCleanAt] = [isClean ? base : undefined, undefined];
    return !isClean;
  }

  async shed({ base, keepBytes }: Args<'shed'>): Promise<Result<'shed'>> {
    const output = new PassThrough();
    const [listing] = await Promise.all([
      buffer(output),
      this.processes.run(LIST_CHANGED, [base, CONFIG], { output }).finally(() => output.end()),
    ]);
    // Latin-1 keeps a name's bytes. Each file takes a block at least, or countless tiny ones would all be kept.
    const files = Array.from(listing.toString('latin1').matchAll(/(\d+) ([^\0]+\0)/g), ([, size, path]) => ({
      bytes: Math.max(BLOCK_BYTES, Number(size)),
      path,
    }));
    let left = keepBytes;
    const dropped = files.sort((a, b) => a.bytes - b.bytes).filter(({ bytes }) => (left -= bytes) < 0);
    const paths = Buffer.from(dropped.map(({ path }) => path).join(''), 'latin1');
    for (const script of [REMOVE, PUT_BACK]) await this.processes.run(script, [], { input: Readable.from([paths]) });
    return {};
  }

  async snapshot(base: string, pack: Writable): Promise<Result<'snapshot'>> {
    return { tree: (await this.processes.run(SNAPSHOT, [base, CONFIG], { output: pack })).trim() };
  }

  /** Whatever git cannot read, or warns of, counts as changed. */
  private async isCleanAt(commit: string): Promise<boolean> {
    const lines = (await this.processes.run(STATUS, []).catch(() => '')).trim().split('\n');
    return lines[0] === `# branch.oid ${commit}` && lines.every((line) => line.startsWith('# '));
  }
}
