import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { putFirstOnPath, stateFolder } from '#launcher/programs.js';

export const CHART = fromRoot('deploy/helm');

/** Puts these packages of conda-forge on the PATH. It is for programs that `ensureProgram` cannot ask for their version. */
export function ensureSuite(name: string, packages: string[]) {
  const prefix = join(stateFolder(), 'tools', name);
  if (!existsSync(join(prefix, 'fetched'))) {
    const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
    execFileSync('micromamba', args, { stdio: ['ignore', 2, 2] });
    writeFileSync(join(prefix, 'fetched'), '');
  }
  putFirstOnPath(join(prefix, 'bin'));
}

export const ensureHelm = () => ensureSuite('helm-4', ['kubernetes-helm=4']);

/** Every part of the chart but those that exclude these. */
export const EVERYTHING = {
  image: { registry: 'registry.example/ai', pullSecrets: ['pull'] },
  existingSecret: 'keys',
  database: { host: 'db.example', existingSecret: 'db' },
  redis: { existingSecret: 'redis' },
  api: { autoscaling: { enabled: true }, podAnnotations: { team: 'ai' } },
  worker: { autoscaling: { enabled: true } },
  nodeSelector: { pool: 'services' },
  sandbox: {
    runtimeClassName: 'gvisor',
    pullSecrets: ['pull'],
    tolerations: [{ key: 'sandboxes', operator: 'Exists' }],
    quota: { 'limits.memory': '200Gi' },
  },
  ingress: { enabled: true, host: 'workmate.example', className: 'nginx', tlsSecret: 'tls' },
  caConfigMap: 'authorities',
  settings: { WORKMATE_STORAGE_MB: 2_000_000, OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318' },
  extraEnv: [{ name: 'WORKMATE_SMTP_URL', valueFrom: { secretKeyRef: { name: 'mail', key: 'url' } } }],
  monitoring: { dashboard: true },
  backup: { schedule: '0 3 * * *', existingClaim: 'backups' },
};
