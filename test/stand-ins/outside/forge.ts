import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Certificate, Site, type Visit } from './site.js';

export interface Request {
  number: number;
  branch: string;
  base: string;
  title: string;
  body: string;
  state: 'open' | 'merged';
}

const ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const AS_SOMEONE = ['-c', 'user.name=Sample Developer', '-c', 'user.email=dev@firm.example'];

/** GitHub Enterprise Server or GitLab with one private repository: real git over HTTP, and the API of its pull requests. */
export class Forge {
  readonly token = `forge-${randomBytes(12).toString('hex')}`;
  readonly readOnlyToken = `forge-${randomBytes(12).toString('hex')}`;
  readonly requests: Request[] = [];
  readonly project: string;
  /** Answers the next call that would open a request with this status, after opening it. */
  failAfterOpening: number | undefined;
  site!: Site;
  private readonly folder = mkdtempSync(join(tmpdir(), 'workmate-forge-'));
  private readonly bare: string;

  private constructor(readonly kind: 'github' | 'gitlab') {
    this.project = kind === 'github' ? 'acme/shop' : 'acme/web/shop';
    this.bare = join(this.folder, `${this.project}.git`);
  }

  static async start(kind: Forge['kind'], files: Record<string, string>, certificate?: Certificate, address?: string) {
    const forge = new Forge(kind);
    execFileSync('git', ['init', '-q', '--bare', '--initial-branch=trunk', forge.bare], { env: ENV });
    forge.git('config', 'http.receivepack', 'true');
    forge.commit('trunk', files);
    forge.site = await Site.start((visit, response) => forge.answer(visit, response), { certificate, address });
    return forge;
  }

  /** Of its page. */
  get url() {
    return `${this.site.url}/${this.project}`;
  }

  linkTo(number: number) {
    return `${this.url}/${this.kind === 'github' ? 'pull' : '-/merge_requests'}/${number}`;
  }

  git(...args: string[]) {
    return execFileSync('git', [...AS_SOMEONE, '--git-dir', this.bare, ...args], {
      env: ENV,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  /** As a developer would. Null removes a file. */
  commit(branch: string, files: Record<string, string | null>) {
    const clone = mkdtempSync(join(this.folder, 'clone-'));
    const git = (...args: string[]) =>
      execFileSync('git', [...AS_SOMEONE, ...args], { cwd: clone, env: ENV, stdio: 'pipe' });
    git('clone', '-q', this.bare, '.');
    if (this.git('branch', '--list', branch)) git('checkout', '-q', branch);
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(clone, path)), { recursive: true });
      if (content === null) rmSync(join(clone, path));
      else writeFileSync(join(clone, path), content);
    }
    git('add', '--all');
    git('commit', '-qm', `Change ${Object.keys(files).join(', ')}`);
    git('push', '-q', 'origin', `HEAD:refs/heads/${branch}`);
    return this.git('rev-parse', branch);
  }

  squash(request: Request) {
    const tree = this.git('merge-tree', '--write-tree', request.base, request.branch);
    this.git(
      'update-ref',
      `refs/heads/${request.base}`,
      this.git('commit-tree', tree, '-p', request.base, '-m', request.title),
    );
    request.state = 'merged';
  }

  stop() {
    this.site.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private answer(visit: Visit, response: ServerResponse) {
    const { pathname, searchParams } = new URL(visit.url, 'http://forge');
    if (pathname.startsWith(`/${this.project}.git/`)) return this.serveGit(visit, response);
    const [status, body] = this.api(visit, pathname, searchParams);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  private serveGit({ method, url, headers, body }: Visit, response: ServerResponse) {
    const [, token] = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64')
      .toString()
      .split(':');
    if (token !== this.token && token !== this.readOnlyToken)
      return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    if (token !== this.token && url.includes('git-receive-pack')) return void response.writeHead(403).end();
    const [PATH_INFO, QUERY_STRING = ''] = url.split('?');
    const request = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      GIT_PROTOCOL: headers['git-protocol'] as string,
    };
    const env = { ...ENV, ...request, GIT_PROJECT_ROOT: this.folder, GIT_HTTP_EXPORT_ALL: '1' };
    const { stdout } = spawnSync('git', ['http-backend'], { env, input: body });
    const end = stdout.indexOf('\r\n\r\n');
    response
      .writeHead(200, { 'content-type': /^Content-Type: (.*)\r$/m.exec(stdout.toString('latin1', 0, end + 1))?.[1] })
      .end(stdout.subarray(end + 4));
  }

  private api({ method, headers, body }: Visit, path: string, query: URLSearchParams): [number, unknown] {
    const isGitHub = this.kind === 'github';
    const token = isGitHub ? headers.authorization?.replace(/^(token|bearer) /i, '') : headers['private-token'];
    if (token !== this.token && token !== this.readOnlyToken) return [401, { message: 'Bad credentials' }];
    const list = isGitHub
      ? `/api/v3/repos/${this.project}/pulls`
      : `/api/v4/projects/${encodeURIComponent(this.project)}/merge_requests`;
    if (method === 'GET' && path === list) {
      const branch = isGitHub ? query.get('head')?.replace('acme:', '') : query.get('source_branch');
      const wantsAll = query.get('state') === (isGitHub ? 'all' : null);
      const found = this.requests.filter((each) => each.branch === branch && (wantsAll || each.state === 'open'));
      return [200, found.toReversed().map((each) => this.viewOf(each))];
    }
    if (token !== this.token) return [403, { message: 'Forbidden' }];
    const fields = JSON.parse(body.toString() || '{}');
    const words = { title: fields.title, body: isGitHub ? fields.body : fields.description };
    if (method === 'POST' && path === list) {
      const [branch, base] = isGitHub ? [fields.head, fields.base] : [fields.source_branch, fields.target_branch];
      const exists = this.requests.some((each) => each.branch === branch && each.state === 'open');
      if (exists || this.git('rev-list', '--count', `${base}..${branch}`) === '0')
        return [isGitHub ? 422 : 409, { message: 'Validation Failed' }];
      const request = { number: this.requests.length + 1, branch, base, ...words, state: 'open' as const };
      this.requests.push(request);
      const status = this.failAfterOpening ?? 201;
      this.failAfterOpening = undefined;
      return [status, this.viewOf(request)];
    }
    const request = this.requests.find(({ number }) => path === `${list}/${number}`);
    if (!request || method !== (isGitHub ? 'PATCH' : 'PUT')) return [404, { message: 'Not Found' }];
    return [200, this.viewOf(Object.assign(request, words))];
  }

  private viewOf({ number, state }: Request) {
    return this.kind === 'github'
      ? { number, html_url: this.linkTo(number), state: state === 'open' ? 'open' : 'closed' }
      : { iid: number, web_url: this.linkTo(number), state: state === 'open' ? 'opened' : 'merged' };
  }
}
