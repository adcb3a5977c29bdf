import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { fromRoot } from '#launcher/checkout.js';
import { Client } from './client.js';
import { until } from './waiting.js';

export type Sandbox = 'docker' | 'bubblewrap' | 'kubernetes' | 'none' | 'auto';

export const sandboxes = () => (process.env.WORKMATE_TEST_SANDBOXES ?? '').split(',') as Sandbox[];

/** The tests' environment, less whatever would point an installation at someone's real data or account. */
export function cleanEnv(): NodeJS.ProcessEnv {
  const isKept = (name: string) =>
    /^WORKMATE_(HOME|SANDBOX_BASE_IMAGE)$/.test(name) ||
    !/^(WORKMATE_|OTEL_|DATABASE_URL|REDIS_URL|OPENAI_|ANTHROPIC_|DEEPSEEK_)/.test(name);
  const forCluster = JSON.parse(process.env.WORKMATE_TEST_SETTINGS ?? '{}');
  const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => isKept(name)));
  // The toolbox takes minutes to fetch, so only the suites that are about it switch it on.
  return { ...kept, WORKMATE_TOOLBOX: 'false', ...forCluster };
}

export function scratchFolder() {
  return mkdtempSync(join(tmpdir(), 'workmate-test-'));
}

/** A real `workmate start`, on a folder of its own, with the light agent installed as the runtime `light`. */
export class Installation {
  url = '';
  output = '';
  onLine: (line: string) => unknown = () => undefined;
  readonly folder = scratchFolder();
  readonly data = join(this.folder, 'data');
  command = [process.execPath, fromRoot('bin/workmate.js'), 'start'];
  private child: ChildProcess | undefined;
  private pool: pg.Pool | undefined;
  private closed: Promise<unknown> = Promise.resolve();

  constructor(
    public sandbox: Sandbox,
    public env: NodeJS.ProcessEnv = {},
  ) {
    cpSync(fromRoot('test/stand-ins/light-agent'), join(this.data, 'runtimes/light'), { recursive: true });
  }

  get secrets() {
    return JSON.parse(readFileSync(join(this.data, 'secrets.json'), 'utf8'));
  }

  get operator() {
    return new Client(this, this.secrets.operatorToken);
  }

  get logs() {
    return this.output
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
  }

  /** Rejects with all its output if it ends instead. */
  async start() {
    const from = this.output.length;
    const [program, ...args] = [...this.command, '--data', this.data, '--port', '0', '--sandbox', this.sandbox];
    const child = (this.child = spawn(program, args, {
      env: { ...cleanEnv(), WORKMATE_PRIVATE_HOSTS: '127.0.0.1', ...this.env },
    }));
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => {
        this.output += `${line}\n`;
        this.onLine(line);
      });
    let hasEnded = false;
    this.closed = once(child, 'close').then(() => (hasEnded = true));
    this.url = await until(
      'the start',
      () => {
        if (hasEnded) throw new Error(`exit ${child.exitCode}: ${this.output.slice(from)}`);
        return /^Workmate is ready at (\S+)/m.exec(this.output.slice(from))?.[1];
      },
      600_000,
    );
    return this;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    void this.pool?.end();
    this.pool = undefined;
    this.child?.kill(signal);
    await this.closed;
    return this.child?.exitCode;
  }

  async remove() {
    // A second signal cuts off whatever a failed test has left running.
    const hurry = setTimeout(() => this.child?.kill(), 5000);
    await this.stop();
    clearTimeout(hurry);
    rmSync(this.folder, { recursive: true, force: true });
  }

  pidOf(app: 'api' | 'worker'): number {
    return this.logs.findLast((line) => line.app === app && line.msg === 'ready').pid;
  }

  /** `kill -9`. Resolves when the supervisor has a new one ready. */
  async kill(app: 'api' | 'worker') {
    const pid = this.pidOf(app);
    process.kill(pid, 'SIGKILL');
    await until(`a new ${app}`, () => this.pidOf(app) !== pid);
  }

  get postgres() {
    const [pid, , , port] = readFileSync(join(this.data, 'postgres/data/postmaster.pid'), 'utf8').split('\n');
    const url = (user: string, password: string, database = 'workmate') =>
      `postgres://${user}:${password}@127.0.0.1:${port}/${database}`;
    return { pid: Number(pid), url, superuserUrl: url('postgres', this.secrets.postgresPassword) };
  }

  /** As the superuser, who sees every tenant, unless `url` names another login. */
  async sql(query: string, parameters: unknown[] = [], url?: string) {
    // Tests wait by asking again and again, and a new connection each time would cost more than what they test.
    if (!url)
      this.pool ??= new pg.Pool({ connectionString: this.postgres.superuserUrl, max: 2 }).on('error', () => undefined);
    const pool = url ? new pg.Pool({ connectionString: url }) : (this.pool as pg.Pool);
    return pool
      .query(query, parameters)
      .then(({ rows }) => rows)
      .finally(() => url && pool.end());
  }
}
