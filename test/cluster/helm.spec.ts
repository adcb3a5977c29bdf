import type { ChildProcess } from 'node:child_process';
import { SlackStandIn } from '../stand-ins/chat/slack.js';
import { repeatOutput, say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { CHART, EVERYTHING } from '../support/helm.js';
import { Office } from '../support/office.js';
import { startRedis } from '../support/redis.js';
import { gate, until } from '../support/waiting.js';
import { kubectl, list, nameOf, NODE, program, TAG } from './cluster.js';
import { Release, SLOW_MS } from './release.js';
import { insist, Traffic } from './traffic.js';

const release = new Release('live');
let [model, slack, redis] = [] as unknown as [ScriptedModel, SlackStandIn, ChildProcess];
let [acme, globex] = [] as unknown as [Company, Company];
let [notes, bot] = ['', ''];
let office: Office;

const redisCli = (...args: string[]) => program('redis-cli', ['-h', NODE, ...args]);
const sandboxPods = () => list(release.sandboxes, 'pods', 'workmate/role=sandbox');
const at = (pod, { token }: Client) => new Client({ url: `http://${pod.status.podIP}:7420` }, token);

beforeAll(async () => {
  [model, slack] = [await ScriptedModel.start(NODE), await new SlackStandIn().start(NODE)];
  redis = await startRedis(NODE, 6379, '--protected-mode', 'no');
  notes = await release.install(`redis.url=redis://${NODE}:6379`);
  [acme, globex] = [await Company.create(release, model), await Company.create(release, model)];
  bot = await acme.bot();
});
afterAll(async () => {
  await release.uninstall();
  model.stop();
  slack.stop();
  redis.kill();
});

it('the cluster accepts every object of the chart, field by field', async () => {
  const args = ['template', 'all', CHART, '-n', 'live', '-f', '-', '--set', `sandbox.namespace=${release.sandboxes}`];
  // The test pod needs an account that a dry run does not make. It is run for real below.
  const manifests = await program('helm', [...args, '--skip-tests'], JSON.stringify(EVERYTHING));
  const said = await program('kubectl', ['apply', '--dry-run=server', '--validate=strict', '-f', '-'], manifests);
  for (const kind of ['ingress', 'poddisruptionbudget', 'horizontalpodautoscaler', 'cronjob', 'resourcequota'])
    expect(said).toContain(kind);
});

it('an existing Secret that lacks a key fails the install by its name', async () => {
  await expect(release.upgrade('existingSecret=workmate-redis')).rejects.toThrow(
    'existingSecret: the Secret workmate-redis has no key masterKey.',
  );
});

it("the notes' first step gives an operator's link to the console, and helm test passes", async () => {
  const step = /kubectl -n live (exec .*)/.exec(notes)?.[1] ?? '';
  expect(await release.kubectl(...step.split(' '))).toMatch(/http:\/\/localhost:7420\/start#\S+$/);
  const page = await fetch(`${release.url}/start`, { headers: { accept: 'text/html' } });
  expect(await page.text()).toContain('<div id="root">');
  expect(await release.helm('test')).toMatch(/Phase:\s+Succeeded/);
  expect(await release.pods('test')).toEqual([]);
});

it("no pod of the apps has the owner's password, and a worker has rights only among the sandboxes", async () => {
  for (const pod of [...(await release.pods('api')), ...(await release.pods('worker'))])
    expect(JSON.stringify(pod.spec)).not.toContain('workmate-database');
  const may = (namespace: string, ...act: string[]) =>
    kubectl(namespace, 'auth', 'can-i', ...act, '--as', 'system:serviceaccount:live:workmate-worker').catch(() => 'no');
  expect([
    await may(release.sandboxes, 'create', 'pods'),
    await may(release.sandboxes, 'create', 'pods', '--subresource=exec'),
    await may(release.sandboxes, 'delete', 'networkpolicies'),
    await may('live', 'get', 'secrets'),
    await may('live', 'create', 'pods'),
  ]).toEqual(['yes', 'no', 'no', 'no', 'no']);
});

it('the canary notices that this cluster enforces no NetworkPolicy, and no work runs', async () => {
  const turn = await insist('the refusal', async () => {
    const { status, error } = await acme.ask(bot, 'Hello');
    return status === 'failed' ? error : status;
  });
  expect(turn).toMatchObject({ code: 'network_policy_unenforced' });
  expect(await release.logs('worker')).toMatch(/does not enforce.*sandbox\.acceptUnenforcedNetworkPolicy/);
  expect([await sandboxPods(), model.requests]).toEqual([[], []]);
});

it('once that is accepted by name, two tenants get replies from OpenCode in two pods', async () => {
  await release.upgrade('sandbox.acceptUnenforcedNetworkPolicy=true');
  await until('the old workers to go', async () => (await release.pods('worker')).length === 2, SLOW_MS);
  office = await Office.open(slack, model, globex, 'socket', { bot: { runtime: 'opencode' } });
  const look = [shell('cat /proc/$PPID/comm; ls /var/run/secrets 2>/dev/null | wc -l'), repeatOutput];
  expect((await acme.ask(bot, model.script(...look), { room: 'first' })).reply).toBe('opencode\n0');
  expect((await office.ask(office.lin, { steps: look })).text).toBe('opencode\n0');
  const pods = await sandboxPods();
  expect(pods.map(nameOf).toSorted()).toEqual([acme, globex].map(({ id }) => `workmate-${id}`).toSorted());
  expect(pods[0].spec.containers[0].resources.limits).toEqual({ cpu: '2', memory: '4352Mi' });
  expect(await redisCli('keys', '*')).toContain('bull:turns');
});

it('an approval, a stop and a live view cross replicas', async () => {
  const [one, other] = (await release.pods('api'))
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((pod) => at(pod, acme));
  const careful = await acme.lightBot({ tier: 'manual' });
  const held = gate(say('Never.'));
  const turn = await one.ask(careful, model.script(shell('printf crossing'), held.step));
  expect(turn.status).toBe('waiting');
  const view = one.request('GET', `/turns/${turn.id}/stream`);
  await other.post(`/approvals/${(await other.approvals())[0].id}`, { decision: 'allow' });
  await held.reached;
  await other.post(`/turns/${turn.id}/stop`);
  expect((await view).body).toMatch(/printf crossing[^]*cancelled/);
});

it('no reply is lost or doubled while pods are deleted, Redis is flushed and the release is upgraded', async () => {
  const work = (name: string) => model.script(shell(`sleep 1; echo ${name} >docs/${name}.md`), say(`Reply ${name}.`));
  const [rooms, postsBefore] = [['left', 'right'], office.posts().length];
  const traffic = new Traffic([
    ...rooms.map((room) => async (number: number) => {
      const [id, text] = [`${room}-${number}`, work(`${room}-${number}`)];
      const turnId = await insist('the message to be taken', () => acme.send(bot, text, { room, id }));
      await insist('its outcome', async () => !/queued|running/.test((await acme.outcome(turnId)).status));
    }),
    async (number) => {
      await office.mention(office.lin, work(`slack-${number}`));
      await until('the post', () => office.posts().length > postsBefore + number, SLOW_MS);
    },
  ]);
  const connections = office.app.connections;
  const faults = [
    ...(await release.pods('worker')).map((pod) => () => release.kill(pod)),
    ...(await release.pods('api')).map((pod) => () => release.kill(pod)),
    () => kubectl(release.sandboxes, 'delete', 'pod', `workmate-${acme.id}`, '--wait=false'),
    () => redisCli('flushall'),
  ];
  try {
    for (const fault of faults) {
      await traffic.untilGoingOn();
      await fault();
    }
    await traffic.untilGoingOn();
    expect(office.app.connections).toBeGreaterThan(connections);

    const held = gate(say('Drained.'));
    const heldId = await acme.send(bot, model.script(held.step), { room: 'held' });
    await held.reached;
    await release.upgrade(`image.tag=${TAG}-next`);
    held.open();
    expect((await insist('the held turn', () => acme.outcome(heldId))).reply).toBe('Drained.');
    expect(await acme.events(heldId, 'turn_started')).toHaveLength(1);
    await traffic.untilGoingOn();
  } finally {
    await traffic.stop();
  }

  const firstLines = (replies) => replies.map(({ text }) => text.split('\n')[0]);
  const heard = [
    ...(await Promise.all(rooms.map((room) => acme.outcomesIn(bot, room)))),
    (await office.settled()).slice(postsBefore),
  ];
  const lanes = [...rooms, 'slack'];
  expect(heard.map(firstLines)).toEqual(
    lanes.map((lane, index) => Array.from({ length: traffic.counts[index] ?? 0 }, (_, n) => `Reply ${lane}-${n}.`)),
  );
  const [{ again }] = await release.sql('select count(*)::int as again from turn where attempts > 1');
  expect(again).toBeGreaterThan(0);
  process.stderr.write(`${traffic.counts.join(' + ')} replies, ${again} of them from turns that were taken up again\n`);
}, 1_800_000);

it("the CronJob's backup restores into an empty database and volume, and a conversation goes on", async () => {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'backups' }, spec };
  await program('kubectl', ['create', '-n', release.namespace, '-f', '-'], JSON.stringify(claim));
  await acme.ask(bot, `The word is marmalade. ${model.script(shell('echo kept >docs/kept.md'), say('Noted.'))}`);
  await release.upgrade('backup.existingClaim=backups', 'backup.schedule=0 0 1 1 *');
  await release.kubectl('create', 'job', 'backup', '--from', 'cronjob/workmate-backup');
  const [, file] = /Saved \/backups\/(\S+)/.exec(await release.finished('backup')) ?? [];
  await release.kubectl('delete', 'job', 'backup', '--ignore-not-found');

  await release.uninstall();
  await release.kubectl('delete', 'persistentvolumeclaims', 'workmate-repositories', 'database-workmate-postgresql-0');
  await program('kubectl', ['wait', '--for', 'delete', `namespace/${release.sandboxes}`, '--timeout=5m']);
  const accepted = 'sandbox.acceptUnenforcedNetworkPolicy=true';
  await release.install(accepted, 'backup.existingClaim=backups', `backup.restore=${file}`);
  expect(await release.finished('restore')).toMatch(/Restored the backup .* 2 companies/);
  await release.upgrade('backup.restore=');

  const script = model.script(shell('cat docs/kept.md'), repeatOutput);
  expect((await acme.ask(bot, script)).reply).toBe('kept');
  expect(model.requestsWith(script)[0]?.raw).toContain('The word is marmalade.');
});
