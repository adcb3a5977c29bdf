import pg from 'pg';
import { Client } from '../support/client.js';
import { CHART } from '../support/helm.js';
import { until } from '../support/waiting.js';
import { IMAGES, kubectl, list, nameOf, NODE, program, TAG } from './cluster.js';

export const SLOW_MS = 300_000;

const BASE = {
  image: { registry: 'localhost', tag: TAG, pullPolicy: 'Never' },
  postgresql: { enabled: true, image: IMAGES.postgresql },
  // The node is small, and holds the old pods and the new during an upgrade.
  api: { resources: { requests: { cpu: '50m' } } },
  worker: { resources: { requests: { cpu: '50m' } } },
  settings: { WORKMATE_PRIVATE_HOSTS: NODE },
};

/** The chart, installed with its bundled PostgreSQL. To the tests' companies it looks like any installation. */
export class Release {
  url = '';
  operator = new Client(this, undefined);
  private pool: pg.Pool | undefined;

  constructor(readonly namespace: string) {}

  get sandboxes() {
    return `${this.namespace}-sandboxes`;
  }

  kubectl = (...args: string[]) => kubectl(this.namespace, ...args);
  helm = (command: string, ...args: string[]) => program('helm', [command, 'workmate', '-n', this.namespace, ...args]);

  /** Resolves with the notes. */
  async install(...settings: string[]) {
    const values = ['-f', `${CHART}/one-node.yaml`, '-f', '-', ...settings.flatMap((setting) => ['--set', setting])];
    const args = ['install', 'workmate', CHART, '-n', this.namespace, '--create-namespace', ...values];
    const notes = await program('helm', args, JSON.stringify(BASE));
    await this.kubectl('rollout', 'status', 'statefulset/workmate-postgresql', '--timeout=5m');
    await this.rolledOut();
    const addressOf = (service: string) => this.kubectl('get', 'service', service, '-o', 'jsonpath={.spec.clusterIP}');
    this.url = `http://${await addressOf('workmate')}:7420`;
    const token = await this.kubectl('get', 'secret', 'workmate-keys', '-o', 'jsonpath={.data.operatorToken}');
    this.operator = new Client(this, atob(token));
    await this.kubectl(
      'exec',
      'workmate-postgresql-0',
      '--',
      'psql',
      '-h',
      '/tmp',
      '-c',
      `alter role postgres password 'test'`,
    );
    const connectionString = `postgres://postgres:test@${await addressOf('workmate-postgresql')}/workmate`;
    this.pool = new pg.Pool({ connectionString, max: 2 }).on('error', () => undefined);
    return notes;
  }

  async upgrade(...settings: string[]) {
    await this.helm('upgrade', CHART, '--reuse-values', ...settings.flatMap((setting) => ['--set', setting]));
    await this.rolledOut();
  }

  async rolledOut() {
    for (const app of ['api', 'worker'])
      await this.kubectl('rollout', 'status', `deployment/workmate-${app}`, '--timeout=10m').catch(async (error) => {
        throw new Error(`${error.message}\n${await this.kubectl('get', 'pods')}\n${await this.logs(app)}`);
      });
  }

  pods(component: string) {
    return list(this.namespace, 'pods', `app.kubernetes.io/component=${component}`);
  }

  logs(component: string) {
    return this.kubectl('logs', '-l', `app.kubernetes.io/component=${component}`, '--tail=-1');
  }

  /** Resolves when its replacement is ready. */
  async kill(pod) {
    await this.kubectl('delete', 'pod', nameOf(pod), '--grace-period=0', '--force');
    await this.rolledOut();
  }

  /** Resolves with the job's log. */
  async finished(component: string) {
    const selector = `app.kubernetes.io/component=${component}`;
    const ended = async () =>
      (await list(this.namespace, 'jobs', selector)).find(({ status }) =>
        status.conditions?.some(({ type }) => type === 'Complete' || type === 'Failed'),
      );
    const { status } = await until(`the job ${component}`, ended, SLOW_MS);
    if (!status.succeeded) throw new Error(await this.logs(component));
    return this.logs(component);
  }

  async sql(query: string, parameters: unknown[] = []) {
    return (await this.pool?.query(query, parameters))?.rows ?? [];
  }

  async uninstall() {
    await this.pool?.end();
    this.pool = undefined;
    await this.helm('uninstall', '--ignore-not-found');
  }
}
