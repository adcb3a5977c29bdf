import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { Client } from './client.js';
import type { Installation } from './installation.js';

export const PRICE = { input: '3', output: '15.000001', cacheRead: '0.3', cacheWrite: '3.75' };
export const modelNamed = (id: string) => ({ id, contextTokens: 200_000, maxOutputTokens: 8192, price: PRICE });

const unique = (prefix: string) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A tenant, as its owner, with the provider `main` on the scripted model. */
export class Company extends Client {
  key = '';

  private constructor(
    private readonly installation: Installation,
    readonly created,
  ) {
    super(installation, created.ownerToken);
  }

  static async create(
    installation: Installation,
    model: ScriptedModel,
    { api = 'openai-chat', ...tenant }: Record<string, unknown> = {},
  ) {
    const created = await installation.operator.post('/operator/tenants', {
      slug: unique('firm'),
      name: 'Example Firm',
      ownerEmail: 'olive@firm.example',
      ...tenant,
    });
    const company = new Company(installation, created);
    company.key = model.newKey();
    await company.post('/providers', {
      slug: 'main',
      api,
      baseUrl: model.url,
      apiKey: company.key,
      models: ['m1', 'm2'].map(modelNamed),
    });
    return company;
  }

  get id(): string {
    return this.created.id;
  }

  /** Resolves with its slug, which is its workspace's too. */
  async bot(fields: object = {}): Promise<string> {
    return (
      await this.post('/bots', {
        slug: unique('bot'),
        name: 'Ada',
        role: 'You keep the stock.',
        model: 'main/m1',
        tier: 'auto',
        ...fields,
      })
    ).slug;
  }

  /** Gives `m1` and `m2` these windows, which the scripted model then holds them to. */
  async setWindows(model: ScriptedModel, windows: Record<string, number>) {
    model.windows.set(this.key, windows);
    const models = ['m1', 'm2'].map((id) => ({
      ...modelNamed(id),
      ...(windows[id] && { contextTokens: windows[id], maxOutputTokens: 1000 }),
    }));
    await this.patch('/providers/main', { models });
  }

  lightBot(fields: object = {}) {
    return this.bot({ runtime: 'light', ...fields });
  }

  async member(role = 'member') {
    const { id, inviteUrl } = await this.post('/members', { email: `${unique(role)}@firm.example`, role });
    const { token } = await this.post('/invitations/accept', { code: inviteUrl.split('/').at(-1) });
    return Object.assign(new Client(this.server, token), { id: id as string });
  }

  async putFile(workspace: string, path: string, content: string | Buffer): Promise<string> {
    return (await this.ok('PUT', filePath(workspace, path), content)).commit;
  }

  /** Undefined if there is none. */
  async file(workspace: string, path: string): Promise<string | undefined> {
    const { status, body } = await this.request('GET', filePath(workspace, path));
    return status === 200 ? body : undefined;
  }

  sql(query: string, parameters: unknown[]) {
    return this.installation.sql(query, parameters);
  }

  async holds(workspace: string) {
    return (await this.get(`/workspaces/${workspace}/holds`)).items;
  }

  /** Runs git on the workspace's repository on the host. */
  async git(workspace: string, ...args: string[]) {
    const [{ id }] = await this.installation.sql('select id from workspace where tenant_id = $1 and slug = $2', [
      this.id,
      workspace,
    ]);
    const folder = join(this.installation.data, 'tenants', this.id, 'workspaces', id, 'main.git');
    return execFileSync('git', ['--git-dir', folder, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  async commitsOf(workspace: string, turnId: string) {
    return (await this.git(workspace, 'log', '--format=%H', `--grep=^Turn: ${turnId}`, 'main'))
      .split('\n')
      .filter(Boolean);
  }
}

export function filePath(workspace: string, path: string) {
  return `/workspaces/${workspace}/files/${path.split('/').map(encodeURIComponent).join('/')}`;
}
