// Runs in the node's network. Installations that the tests start there get the chart's namespace for sandboxes, and
// its worker's account.
import { writeFileSync } from 'node:fs';
import { runToEnd } from '#launcher/launch.js';
import { CHART } from '../support/helm.js';
import { CONTRACT_NAMESPACE, IMAGES, kubectl, program } from './cluster.js';

const apply = (manifests: string) => program('kubectl', ['apply', '-f', '-'], manifests);
const values = ['--set', 'image.registry=localhost,postgresql.enabled=true', '-s', 'templates/sandboxes.yaml'];
await apply(JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'contract' } }));
await apply(await program('helm', ['template', 'workmate', CHART, '-n', 'contract', ...values]));

const access = JSON.parse(await program('kubectl', ['config', 'view', '--raw', '-o', 'json']));
access.users[0].user = { token: await kubectl('contract', 'create', 'token', 'workmate-worker', '--duration', '12h') };
const kubeconfig = `${process.env.KUBECONFIG}-worker`;
writeFileSync(kubeconfig, JSON.stringify(access));

process.env.WORKMATE_TEST_SANDBOXES = 'kubernetes';
process.env.WORKMATE_TEST_SETTINGS = JSON.stringify({
  KUBECONFIG: kubeconfig,
  WORKMATE_SANDBOX_IMAGE: IMAGES.sandbox,
  WORKMATE_KUBERNETES_NAMESPACE: CONTRACT_NAMESPACE,
  WORKMATE_KUBERNETES_POD: '{"imagePullPolicy":"Never"}',
  WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY: 'true',
});
const jest = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
const options = ['--config', 'test/cluster/jest.config.js', ...process.argv.slice(2)];
process.exitCode = await runToEnd(process.execPath, [...jest, ...options]);
