import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';
import { fromRoot } from '#launcher/checkout.js';
import { readConfig } from '#libs/foundation';
import { RIGHTS } from '../../libs/sandbox/src/drivers/kubernetes/namespace.js';
import { CHART, ensureHelm, EVERYTHING } from '../support/helm.js';

const TRIAL = { image: { registry: 'registry.example' }, postgresql: { enabled: true } };

function helm(args: string[], values: object) {
  // Jest gives each file a copy of the environment, and only that has Helm on its PATH.
  const options = { input: JSON.stringify(values), encoding: 'utf8', env: process.env } as const;
  return spawnSync('helm', [...args, CHART, '-n', 'ai', '-f', '-'], options);
}

function render(values: object, ...args: string[]) {
  const { stdout, stderr } = helm(['template', ...args, 'workmate'], values);
  expect(stderr).toBe('');
  const objects = parseAllDocuments(stdout).flatMap((document) => document.toJS() ?? []);
  const find = (kind: string, name = '') =>
    objects.find((object) => object.kind === kind && object.metadata.name.includes(name));
  return { objects, find, podOf: (kind: string, name: string) => find(kind, name).spec.template.spec };
}

beforeAll(ensureHelm, 600_000);

it.each([
  ['a trial', TRIAL],
  ['everything', EVERYTHING],
])('the chart lints with the values of %s', (_name, values) => {
  expect(helm(['lint', '--strict'], values).stdout).toContain('1 chart(s) linted, 0 chart(s) failed');
});

it("a worker's variables are settings that Workmate reads as they were meant", () => {
  const { env } = render(EVERYTHING).podOf('Deployment', 'worker').containers[0];
  const secrets = {
    WORKMATE_MASTER_KEY: randomBytes(32).toString('base64'),
    WORKMATE_OPERATOR_TOKEN: 'token',
    WORKMATE_APP_DATABASE_URL: 'postgres://db',
  };
  const config = readConfig({ ...Object.fromEntries(env.map(({ name, value }) => [name, value])), ...secrets });
  expect(config).toMatchObject({
    publicUrl: 'https://workmate.example',
    trustedProxies: 1,
    storage: { limitMb: 2_000_000 },
    sandbox: { kind: 'kubernetes', image: 'registry.example/ai/workmate-sandbox:0.1.0' },
    kubernetes: {
      namespace: 'ai-sandboxes',
      apiUrl: 'http://workmate.ai.svc:7420',
      acceptsUnenforcedPolicy: false,
      pod: { runtimeClassName: 'gvisor', imagePullSecrets: [{ name: 'pull' }], tolerations: [{ key: 'sandboxes' }] },
    },
  });
});

it('the only rights are those that the driver uses, in the namespace of the sandboxes, which nothing can leave', () => {
  const { objects, find, podOf } = render(EVERYTHING);
  expect(objects.filter(({ kind }) => kind.includes('Role')).map(({ metadata }) => metadata.namespace)).toEqual([
    'ai-sandboxes',
    'ai-sandboxes',
  ]);
  expect(Object.fromEntries(find('Role').rules.map(({ resources, verbs }) => [resources.join(), verbs]))).toEqual(
    RIGHTS,
  );
  expect(podOf('Deployment', 'api').automountServiceAccountToken).toBe(false);
  const { spec } = find('NetworkPolicy');
  expect([spec.podSelector, spec.policyTypes, spec.egress]).toEqual([{}, ['Ingress', 'Egress'], undefined]);
  expect(spec.ingress[0].from[0].podSelector.matchLabels).toEqual(
    find('Deployment', 'worker').spec.selector.matchLabels,
  );
});

it('with existing Secrets it makes none, and the one-node profile needs no ReadWriteMany', () => {
  const usual = render(EVERYTHING);
  expect([usual.find('Secret'), usual.find('PersistentVolumeClaim').spec.accessModes]).toEqual([
    undefined,
    ['ReadWriteMany'],
  ]);
  const { find, podOf } = render(TRIAL, '-f', `${CHART}/one-node.yaml`);
  expect(find('PersistentVolumeClaim').spec.accessModes).toEqual(['ReadWriteOnce']);
  expect(podOf('Job', 'migrate').affinity).toEqual(podOf('Deployment', 'api').affinity);
  expect(podOf('Job', 'migrate').affinity.podAffinity).toBeDefined();
});

it('the alert rules and the dashboard arrive as they are written', () => {
  const monitoring = { podMonitor: true, rules: true, dashboard: true };
  const { find } = render({ ...TRIAL, monitoring }, '--api-versions', 'monitoring.coreos.com/v1');
  const file = (name: string) => readFileSync(`${CHART}/files/${name}`, 'utf8');
  expect(find('PrometheusRule').spec).toEqual(parse(file('alerts.yaml')));
  expect(find('ConfigMap').data['workmate.json']).toBe(file('dashboard.json'));
});

it('the chart and the Compose file name the version of the package', () => {
  const { version } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
  expect(render(TRIAL).podOf('Job', 'migrate').containers[0].image).toBe(`registry.example/workmate-server:${version}`);
  expect(readFileSync(fromRoot('deploy/compose/compose.yaml'), 'utf8').match(/(?<=WORKMATE_TAG:-)[^}]+/g)).toEqual([
    version,
    version,
  ]);
});

it.each([
  [{ image: {} }, 'image.registry: name the registry'],
  [{ postgresql: {} }, 'database.host: name your PostgreSQL'],
  [{ database: { host: 'db', password: 'x' } }, 'database.host and postgresql.enabled: choose one'],
  [{ postgresql: {}, database: { host: 'db' } }, 'one is needed with database.host'],
  [{ ingress: { enabled: true } }, 'ingress.host: it is needed'],
  [{ sandbox: { namespace: 'ai' } }, "sandbox.namespace: it cannot be Workmate's own"],
  [{ backup: { schedule: '@daily' } }, 'backup.existingClaim: name the claim'],
  [{ worker: { replicas: 20, autoscaling: { enabled: true } } }, 'it is below worker.replicas'],
  [{ monitoring: { rules: true } }, 'no Prometheus Operator'],
  [{ worker: { replica: 3 } }, "'/worker': additional properties 'replica' not allowed"],
  [{ api: { replicas: 'two' } }, "'/api/replicas': got string, want integer"],
  [{ redis: { url: 'redis.example:6379' } }, "'/redis/url'"],
  [{ repositories: { size: '50 GB' } }, "'/repositories/size'"],
  [{ settings: { WORKMATE_TENANT_TURN: 2 } }, "'WORKMATE_TENANT_TURN' not allowed"],
  [{ settings: { WORKMATE_TENANT_TURNS: 0 } }, "'/settings/WORKMATE_TENANT_TURNS': minimum"],
])('%j fails the install, and says why', (values, reason) => {
  const { status, stderr } = helm(['template', 'workmate'], { ...TRIAL, ...values });
  expect([status, stderr]).toEqual([1, expect.stringContaining(reason)]);
});
