import { execFileSync } from 'node:child_process';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { type Duplex, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { bundledPrograms } from '#libs/agents';
import { readConfig } from '#libs/foundation';
import { createDriver, type Desk, prepareSandboxes, Sandboxes } from '#libs/sandbox';
import { cleanEnv, sandboxes, scratchFolder } from '../support/installation.js';
import { until } from '../support/waiting.js';

const MB = 2 ** 20;
const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const run = (desk: Desk, command: string, ...args: string[]) =>
  desk.agent({ command, args, env: {}, remove: [], files: {} });
const runNode = (desk: Desk, program: string) =>
  run(desk, 'node', '-e', `const port = ${desk.found.gatewayPort}; ${program}`);

async function take(readable: Readable, length: number) {
  const chunks: Buffer[] = [];
  for await (const chunk of readable) {
    chunks.push(chunk);
    if ((length -= chunk.length) <= 0) break;
  }
  return Buffer.concat(chunks);
}

describe.each(sandboxes())('the link to a runner under %s', (kind) => {
  const folder = scratchFolder();
  const tenantId = randomUUID();
  const opened: Sandboxes[] = [];
  let newWorker: () => Promise<Sandboxes>;
  let worker: Sandboxes;
  let uid = 3_000_000;
  const newSeat = () => ({ tenantId, conversationId: randomUUID(), uid: uid++, fence: 1, concurrentTurns: 2 });

  beforeAll(async () => {
    const settings = {
      WORKMATE_DATA: folder,
      WORKMATE_SANDBOX: kind,
      WORKMATE_APP_DATABASE_URL: 'postgres://unused',
      WORKMATE_OPERATOR_TOKEN: 'unused',
    };
    const config = readConfig({ ...cleanEnv(), ...settings, WORKMATE_MASTER_KEY: randomBytes(32).toString('base64') });
    config.sandbox.image ??= await prepareSandboxes(config, bundledPrograms(), () => undefined);
    newWorker = async () =>
      opened[opened.push(new Sandboxes(await createDriver(config, bundledPrograms()), 4)) - 1] as Sandboxes;
    worker = await newWorker();
  }, 600_000);
  afterAll(async () => {
    for (const sandboxes of opened) await sandboxes.onApplicationShutdown();
    rmSync(folder, { recursive: true, force: true });
  });

  it('carries bytes intact both ways at once, on stdio and on gateway connections', async () => {
    const desk = await worker.take(newSeat());
    const sent = randomBytes(24 * MB);
    const echoes: Promise<string>[] = [];
    const sendAndDigest = async (input: NodeJS.WritableStream, output: Readable) => {
      Readable.from(Array.from({ length: 24 }, (_, index) => sent.subarray(index * MB, (index + 1) * MB))).pipe(input, {
        end: false,
      });
      return digest(await take(output, sent.length));
    };
    desk.serveGateway((connection) => echoes.push(sendAndDigest(connection, connection)));
    const agent = runNode(
      desk,
      `process.stdin.pipe(process.stdout); for (const _ of [1, 2]) { const s = require('net').connect(port, '127.0.0.1'); s.on('error', () => {}).pipe(s); }`,
    );
    const stdio = sendAndDigest(agent.input, agent.output);
    await until('both connections', () => echoes.length === 2);
    expect(await Promise.all([stdio, ...echoes])).toEqual(Array(3).fill(digest(sent)));
    await desk.release(null);
  });

  it('lets other streams through while readers on either side have stalled', async () => {
    const desk = await worker.take(newSeat());
    const stalled: Duplex[] = [];
    desk.serveGateway((connection) => {
      stalled.push(connection);
      connection.write(Buffer.alloc(12 * MB));
    });
    const flood = `for (let i = 0; i < 20; i++) require('net').connect(port, '127.0.0.1').on('error', () => {}).pause().write(Buffer.alloc(12 << 20));`;
    const agent = runNode(desk, `${flood} process.stdin.pipe(process.stdout)`);
    await until('the stalled connections', () => stalled.length === 20);

    const sent = randomBytes(10 * MB);
    agent.input.write(sent);
    expect(digest(await take(agent.output, sent.length))).toBe(digest(sent));
    expect(stalled.filter(({ writableLength }) => writableLength > 0)).toHaveLength(20);
    await desk.release(null);
  });

  it("does not garble http.Server's batches of strings that end in an empty one", async () => {
    const desk = await worker.take(newSeat());
    const server = createServer((request, response) => {
      response.write(`answer to ${request.url} `.repeat(20));
      response.end('');
    });
    desk.serveGateway((connection) => server.emit('connection', connection));
    const agent = runNode(
      desk,
      `(async () => { for (let i = 0; i < 50; i++) console.log(await (await fetch('http://127.0.0.1:' + port + '/' + i)).text()); process.exit(7); })()`,
    );
    expect(await text(agent.output)).toBe(
      Array.from({ length: 50 }, (_, index) => `${`answer to /${index} `.repeat(20)}\n`).join(''),
    );
    expect(await agent.result).toMatchObject({ code: 7, signal: null });
    await desk.release(null);
  });

  it('refuses an older fencing number, and a newer one kills the older turn', async () => {
    const seat = newSeat();
    const old = await worker.take({ ...seat, fence: 5 });
    const agent = run(old, 'sh', '-c', 'setsid sleep 777 & echo started; wait');
    await once(agent.output, 'data');

    await expect(worker.take({ ...seat, fence: 4 })).rejects.toMatchObject({ cause: { code: 'stale_fence' } });
    const current = await (kind === 'bubblewrap' ? worker : await newWorker()).take({ ...seat, fence: 6 });
    expect(await agent.result).toMatchObject({ signal: 'SIGKILL' });
    await expect(old.markRuntime(AbortSignal.timeout(60_000))).rejects.toMatchObject({ code: 'stale_fence' });
    await old.release(null);
    expect(await text(run(current, 'sh', '-c', 'grep -lsa "^sleep.77[7]" /proc/[0-9]*/cmdline | wc -l').output)).toBe(
      '0\n',
    );
    await current.release(null);
  });

  it('gives the result of a snapshot whose reader leaves at the last byte of the pack, as git does', async () => {
    const git = (input: string, ...args: string[]) =>
      execFileSync('git', ['-C', folder, '-c', 'user.name=A', '-c', 'user.email=a@firm.example', ...args], { input });
    git('', 'init', '-q', '--bare');
    const tree = git('', 'mktree').toString().trim();
    const commit = git('', 'commit-tree', tree, '-m', 'empty').toString().trim();
    const desk = await worker.take(newSeat());
    const { signal } = new AbortController();
    const base = Readable.from([git(commit + '\n', 'pack-objects', '--revs', '--stdout', '-q')]);
    await desk.sync({ commit, hidden: [], fresh: true, keepFiles: false }, base, signal);

    const leaveEarly = (pack: Readable) => take(pack, 1).then(() => undefined);
    expect(await desk.snapshot(commit, leaveEarly, signal)).toBe(tree);
    await desk.release(null);
  });

  it('takes a dropped link for a failure and not for a clean end, and the turn dies with it', async () => {
    const dying = await newWorker();
    const seat = newSeat();
    const agent = run(await dying.take(seat), 'sh', '-c', 'setsid sleep 778 & echo started; wait');
    await once(agent.output, 'data');
    await dying.onApplicationShutdown();
    await expect(agent.result).rejects.toMatchObject({ code: 'link_lost' });

    const observer = await worker.take(newSeat());
    await until(
      'its processes to end',
      async () =>
        (await text(run(observer, 'sh', '-c', 'grep -lsa "^sleep.77[8]" /proc/[0-9]*/cmdline | wc -l').output)) ===
        '0\n',
    );
    await observer.release(null);
  });
});
