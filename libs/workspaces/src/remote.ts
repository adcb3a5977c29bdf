import { randomUUID } from 'node:crypto';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { getCACertificates } from 'node:tls';
import { type Outbound, Refusal, shorten } from '#libs/foundation';
import { type Git, GitError } from './git.js';

const MOST_MB = 500;
const PATIENCE_MINUTES = 5;
const MEASURE_EVERY_MS = 200;

export interface RemoteAccess {
  url: string;
  username?: string | undefined;
  password?: string | undefined;
}

/** Where fetched objects go. */
interface Receiver {
  git: Git;
  objects: string;
}

const CAUSES: [said: RegExp, code: string, message: string][] = [
  [
    /Authentication failed|could not read (Username|Password)|error: 40[13]/,
    'import_unauthorized',
    'password: the server wants a user name and a token, or refuses these.',
  ],
  [
    /error: 30\d/,
    'import_redirected',
    'url: the server answers with a redirect. Give the address that it leads to; often that ends in ".git".',
  ],
  [/couldn't find remote ref/, 'import_no_branch', 'branch: the repository has no such branch, or is empty.'],
  [
    /fsck|index-pack failed|unpack-objects failed/,
    'import_damaged',
    'url: the repository holds objects that git finds damaged or unsafe.',
  ],
  [
    /not found|not valid: is this a git|error: 404/,
    'import_not_found',
    'url: there is no git repository at this address.',
  ],
];

const unreachable = (): Refusal =>
  new Refusal('invalid', 'import_unreachable', 'url: the server could not be reached, or sent no whole repository.');

function refusalFor(error: unknown): unknown {
  if (!(error instanceof GitError)) return error;
  const [, code, message] = CAUSES.find(([said]) => said.test(error.stderr)) ?? [];
  return code && message ? new Refusal('invalid', code, message) : unreachable();
}

/** Someone else's repository, over HTTP. Its password is on no command line and in no file. Each method throws a Refusal. */
export class Remote {
  constructor(
    private readonly access: RemoteAccess,
    private readonly outbound: Outbound,
    private readonly signal?: AbortSignal,
  ) {}

  /** Where a branch stands, or with no name the default one. Undefined if there is none. */
  async tipOf(git: Git, branch?: string): Promise<{ branch: string; commit: string } | undefined> {
    const ref = branch ? `refs/heads/${branch}` : 'HEAD';
    const listed = await this.run(git, ['ls-remote', '--symref', '--', this.access.url, ref]).catch((error: unknown) =>
      Promise.reject(refusalFor(error) as Error),
    );
    const values = listed
      .split('\n')
      .flatMap((line) => (line.endsWith(`\t${ref}`) ? line.slice(0, -ref.length - 1) : []));
    const commit = values.find((value) => /^[0-9a-f]{40}$/.test(value));
    const name = branch ?? values.find((value) => value.startsWith('ref: '))?.replace('ref: refs/heads/', '');
    return commit && name ? { branch: name, commit } : undefined;
  }

  async fetch({ git, objects }: Receiver, refspec: string): Promise<void> {
    const overLimit = new AbortController();
    const watch = setInterval(() => {
      void bytesIn(objects).then((bytes) => bytes > MOST_MB * 2 ** 20 && overLimit.abort());
    }, MEASURE_EVERY_MS);
    // The address must not stay behind in FETCH_HEAD.
    const options = '--quiet --no-tags --no-write-fetch-head --no-recurse-submodules --no-auto-maintenance'.split(' ');
    const settings = { 'fetch.fsckObjects': 'true', 'fetch.unpackLimit': '1' };
    await this.run(git, ['fetch', ...options, '--', this.access.url, refspec], settings, overLimit.signal)
      .catch((error: unknown) => Promise.reject(refusalFor(error) as Error))
      .finally(() => clearInterval(watch));
  }

  /** Never by force. */
  async push(git: Git, commit: string, branch: string): Promise<void> {
    await this.run(git, ['push', '--quiet', '--', this.access.url, `${commit}:refs/heads/${branch}`]).catch(
      (error: unknown) => {
        const said = error instanceof GitError && /^ ! \[.*?\] .*? (\(.*\))$/m.exec(error.stderr)?.[1];
        if (!said) throw refusalFor(error);
        throw new Refusal('conflict', 'push_rejected', `The server rejected the push ${shorten(said, 300)}.`);
      },
    );
  }

  private async run(
    git: Git,
    args: string[],
    own: Record<string, string> = {},
    overLimit?: AbortSignal,
  ): Promise<string> {
    const { url, username = 'git', password } = this.access;
    const authorities = join(git.folder, `authorities-${randomUUID()}.pem`);
    const limits = AbortSignal.any([AbortSignal.timeout(PATIENCE_MINUTES * 60_000), ...(overLimit ? [overLimit] : [])]);
    const signal = this.signal ? AbortSignal.any([limits, this.signal]) : limits;
    try {
      const settings = {
        'protocol.allow': 'never',
        'protocol.http.allow': 'always',
        'protocol.https.allow': 'always',
        'http.followRedirects': 'false',
        ...own,
        ...(await pinned(new URL(url), this.outbound)),
        ...(await trusting(authorities)),
        ...(password && {
          'http.extraHeader': `Authorization: Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
        }),
      };
      return (await git.bytes(args, { settings, signal, env: { GIT_TERMINAL_PROMPT: '0' } })).toString();
    } catch (error) {
      this.signal?.throwIfAborted();
      if (!limits.aborted) throw error;
      const message = `url: an import can take ${MOST_MB} MB and ${PATIENCE_MINUTES} minutes, and this one needs more.`;
      throw new Refusal('too_large', 'import_too_large', message);
    } finally {
      await rm(authorities, { force: true });
    }
  }
}

/** Git connects to the very addresses that were checked, which leaves DNS no second answer. */
async function pinned(url: URL, outbound: Outbound): Promise<Record<string, string>> {
  const proxy = outbound.proxyFor(url);
  if (proxy) {
    await outbound.refusePrivate(url.href);
    // As with all other connections, the password goes with the first request.
    return { 'http.proxy': proxy, 'http.proxyAuthMethod': 'basic' };
  }
  const addresses = await outbound.addressesOf(url).catch((error: unknown) => {
    throw error instanceof Refusal ? error : unreachable();
  });
  if (isIP(url.hostname.replace(/^\[|\]$/g, ''))) return {};
  const listed = addresses.map((address) => (isIP(address) === 6 ? `[${address}]` : address)).join(',');
  return { 'http.curloptResolve': `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}:${listed}` };
}

/** Git knows nothing of NODE_EXTRA_CA_CERTS, and takes one file in place of all that it trusts. */
async function trusting(file: string): Promise<Record<string, string>> {
  if (getCACertificates('extra').length === 0) return {};
  await writeFile(file, [...getCACertificates('default'), ...getCACertificates('system')].join('\n'));
  return { 'http.sslCAInfo': file };
}

async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const sizes = await Promise.all(
    names.map((name) =>
      stat(join(folder, name)).then(
        ({ size }) => size,
        () => 0,
      ),
    ),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}
