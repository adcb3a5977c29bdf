import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { repeatOutput, shell } from '../stand-ins/model/scripted-model.js';
import { Installation } from '../support/installation.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';
import { CONTRACT_NAMESPACE, IMAGES, kubectl, list, NODE, program } from './cluster.js';
import { SLOW_MS } from './release.js';

const ofTenant = (kind: string, { id }: { id: string }) => list(CONTRACT_NAMESPACE, kind, `workmate/tenant=${id}`);
const podOf = async ({ id }: { id: string }) =>
  (await list(CONTRACT_NAMESPACE, 'pods', `workmate/tenant=${id},workmate/role=sandbox`))[0];

describe("a tenant's pod", () => {
  const world = useWorld('kubernetes', () => ({ WORKMATE_SANDBOX_IDLE_SECONDS: '8', WORKMATE_STORAGE_SECONDS: '5' }));
  const run = (command: string) => world.script(shell(command), repeatOutput);

  it("has its plan's limits, goes when idle, and comes back with its desks under a new plan", async () => {
    const { operator } = world.installation;
    const company = await world.company();
    const choose = async (slug: string, concurrentTurns: number) => {
      await operator.post('/operator/plans', { slug, name: slug, currency: 'USD', monthlyFee: '0', concurrentTurns });
      await operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan: slug });
    };
    const memory = async () => (await podOf(company)).spec.containers[0].resources.limits.memory;
    const bot = await company.lightBot();
    expect(await podOf(company)).toBeUndefined();
    await choose('small', 1);
    await company.ask(bot, run('echo kept >~/note'));
    expect(await memory()).toBe('1280Mi');

    await until('the idle pod to go', async () => !(await podOf(company)), SLOW_MS);
    await choose('large', 3);
    expect((await company.ask(bot, run('cat ~/note'))).reply).toBe('kept');
    expect(await memory()).toBe('3328Mi');
  });

  it("keeps the link's key from agents, and gives no link without it", async () => {
    const company = await world.company();
    const knock = `node -e "const s = require('http2').connect('http://127.0.0.1:7421'); s.on('error', () => {}).on('remoteSettings', () => console.log('linked')).on('close', () => console.log('refused'))"`;
    const search = `grep -lsa 'WORKMATE_LINK_KE[Y]=' /proc/[0-9]*/environ | wc -l`;
    expect((await company.ask(await company.lightBot(), run(`${search}; ${knock}`))).reply).toBe('0\nrefused');
  });

  it('is made of the image that the operator has chosen, and a document is opened in a pod of its own', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    await company.ask(bot, run('echo kept >~/note'));
    const sandboxImage = `${IMAGES.sandbox}-next`;
    await world.installation.operator.patch(`/operator/tenants/${company.id}`, { sandboxImage });
    expect((await company.ask(bot, run('cat ~/note'))).reply).toBe('kept');
    expect((await podOf(company)).spec.containers[0].image).toBe(sandboxImage);

    // These images have no toolbox, which only a script in the pod can find out.
    await company.putFile(bot, 'knowledge/a.docx', 'x');
    const problem = async () => (await company.get(`/workspaces/${bot}/knowledge`)).problems[0]?.problem;
    expect(await until('the reading', problem, SLOW_MS)).toBe('no_toolbox');
  });

  it('is measured, folders that the agent has closed included, and is removed with its tenant', async () => {
    const company = await world.company();
    await company.ask(await company.lightBot(), run('mkdir ~/x && head -c 30M /dev/urandom >~/x/big && chmod 0 ~/x'));
    await until('the measurement', async () => (await company.get('/storage')).sandboxBytes > 30 * 2 ** 20, SLOW_MS);

    const { operator } = world.installation;
    const { slug } = await company.get('/company');
    await operator.post(`/operator/tenants/${company.id}/deletion`, { confirm: slug });
    const isDone = async () => (await operator.get('/operator/deletions')).items[0].stage === 'done';
    await until('the deletion', isDone, SLOW_MS);
    expect(await ofTenant('pods,persistentvolumeclaims', company)).toEqual([]);
    expect(await kubectl(CONTRACT_NAMESPACE, 'get', 'secrets')).not.toContain(company.id);
  });
});

describe("where the node's firewall does what a network plugin would", () => {
  const target = createServer((socket) => socket.destroy());
  const port = () => String((target.address() as AddressInfo).port);
  const rule = (action: string) =>
    program('iptables', [action, 'INPUT', '-i', 'pods', '-p', 'tcp', '--dport', port(), '-j', 'DROP']);
  beforeAll(async () => {
    await once(target.listen(0, NODE), 'listening');
    await rule('--insert');
  });
  afterAll(() => rule('--delete').finally(() => target.close()));
  const world = useWorld('kubernetes', () => ({
    WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY: 'false',
    WORKMATE_KUBERNETES_API_URL: `http://${NODE}:${port()}`,
  }));

  it('the canary lets work run', async () => {
    const company = await world.company();
    expect(await company.ask(await company.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
    expect(world.installation.output).toContain("the sandboxes' network policy is enforced");
  });
});

describe('where no node has room', () => {
  const world = useWorld('kubernetes', () => ({ WORKMATE_KUBERNETES_POD: '{"nodeSelector":{"pool":"none"}}' }));

  it('a turn that waits for its pod can be stopped', async () => {
    const company = await world.company();
    const turnId = await company.send(await company.lightBot(), 'Hello');
    await until('the pod', () => podOf(company));
    await company.post(`/turns/${turnId}/stop`);
    expect(await company.outcome(turnId)).toMatchObject({ status: 'cancelled' });
    expect((await podOf(company)).status.phase).toBe('Pending');
  });
});

describe.each([
  [
    'an API that answers nobody is not taken for a closed network',
    { WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY: 'false', WORKMATE_KUBERNETES_API_URL: `http://${NODE}:1` },
    'does not answer this worker either',
  ],
  ['an image that the node cannot get', { WORKMATE_SANDBOX_IMAGE: 'localhost/absent:1' }, 'ErrImageNeverPull'],
  ['an image that has no runner', { WORKMATE_SANDBOX_IMAGE: IMAGES.postgresql }, 'Cannot find module'],
])('%s', (_name, env, reason) => {
  const world = useWorld('kubernetes', () => env);

  it('fails the turn in plain words, and the log has the cause', async () => {
    const company = await world.company();
    expect((await company.ask(await company.lightBot(), 'Hello')).error.code).toBe('sandbox_unavailable');
    expect(world.installation.output).toContain(reason);
  });
});

it.each([
  [{ WORKMATE_KUBERNETES_NAMESPACE: 'default' }, /namespace "default"\. This account may not get pods, /],
  [{ WORKMATE_KUBERNETES_POD: '{"runtimeClassName":"gvisor"}' }, /RuntimeClass "gvisor" not found/],
  [{ WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY: '' }, /Set WORKMATE_KUBERNETES_API_URL/],
])('a start with %j is refused', async (env, reason) => {
  const installation = new Installation('kubernetes', env);
  await expect(installation.start().finally(() => installation.remove())).rejects.toThrow(reason);
});
