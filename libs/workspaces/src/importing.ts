import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { getCACertificates } from 'node:tls';
import { type Outbound, Refusal } from '#libs/foundation';
import { GitError } from './git.js';
import { MOST_PATHS, type WorkspaceRepository } from './workspace-repository.js';

const MAX_IMPORT_MB = 500;
const PATIENCE_MINUTES = 5;
const MEASURE_EVERY_MS = 200;

export interface Origin {
  url: string;
  /** Without it, the origin's default branch. */
  branch?: string | undefined;
  username?: string | undefined;
  /** Used once, and not stored. */
  password?: string | undefined;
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

/** Makes one branch of another repository, with its history, the `main` of an empty one. */
export async function importInto(repository: WorkspaceRepository, origin: Origin, outbound: Outbound): Promise<void> {
  const { url, branch, username = 'git', password } = origin;
  const authorities = join(repository.git.folder, 'authorities.pem');
  const settings = {
    'protocol.allow': 'never',
    'protocol.http.allow': 'always',
    'protocol.https.allow': 'always',
    'http.followRedirects': 'false',
    'fetch.fsckObjects': 'true',
    'fetch.unpackLimit': '1',
    ...(await pinned(new URL(url), outbound)),
    ...(await trusting(authorities)),
    ...(password && {
      'http.extraHeader': `Authorization: Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
    }),
  };
  const overLimit = new AbortController();
  const signal = AbortSignal.any([overLimit.signal, AbortSignal.timeout(PATIENCE_MINUTES * 60_000)]);
  const watch = setInterval(() => {
    void bytesIn(join(repository.git.folder, 'objects')).then(
      (bytes) => bytes > MAX_IMPORT_MB * 2 ** 20 && overLimit.abort(),
    );
  }, MEASURE_EVERY_MS);
  const refspec = `${branch ? `refs/heads/${branch}` : 'HEAD'}:refs/heads/main`;
  try {
    // The address must not stay behind in FETCH_HEAD.
    const args = [
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--no-auto-maintenance',
      '--',
      url,
      refspec,
    ];
    await repository.git.line(args, { settings, signal, env: { GIT_TERMINAL_PROMPT: '0' } });
    if (await repository.hasTooManyPaths())
      throw new Refusal(
        'too_large',
        'import_too_large',
        `url: a workspace can have ${MOST_PATHS} files and folders, and this repository has more.`,
      );
  } catch (error) {
    if (signal.aborted)
      throw new Refusal(
        'too_large',
        'import_too_large',
        `url: an import can take ${MAX_IMPORT_MB} MB and ${PATIENCE_MINUTES} minutes, and this one needs more.`,
      );
    if (!(error instanceof GitError)) throw error;
    const [, code, message] = CAUSES.find(([said]) => said.test(error.stderr)) ?? [];
    throw code && message ? new Refusal('invalid', code, message) : unreachable();
  } finally {
    clearInterval(watch);
    await rm(authorities, { force: true });
  }
}

const unreachable = (): Refusal =>
  new Refusal('invalid', 'import_unreachable', 'url: the server could not be reached, or sent no whole repository.');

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
