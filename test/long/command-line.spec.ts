import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { codeIn, CookieJar } from '../support/cookie-jar.js';
import { Installation, type Sandbox, sandboxes } from '../support/installation.js';
import { run, runInTerminal, WORKMATE } from '../support/terminal.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

describe('workmate chat', () => {
  const world = useWorld('bubblewrap');
  let company: Company;
  let bot: string;
  let env: NodeJS.ProcessEnv;
  beforeAll(async () => {
    company = await world.company();
    bot = await company.lightBot();
    env = {
      WORKMATE_URL: `${world.installation.url}/`,
      WORKMATE_TOKEN: company.token,
      XDG_CONFIG_HOME: world.installation.folder,
    };
  });

  it("streams OpenCode's answer while the model is still giving it, across a restart of the API", async () => {
    const rest = Promise.withResolvers<void>();
    const text = `The first half comes early. ${'And so on. '.repeat(9)}The end.`;
    const chat = run(
      [
        ...WORKMATE,
        'chat',
        await company.bot(),
        world.script(shell('echo hi >docs/a.md'), { text, pause: rest.promise }),
      ],
      env,
    );
    await until('the first half', () => chat.seen.out.includes('comes early'));
    expect(chat.seen.out).not.toContain('The end');
    await world.installation.kill('api');
    rest.resolve();
    expect(await chat.ended).toEqual({
      code: 0,
      out: `${text}\n`,
      err: expect.stringMatching(
        /✓ .*\nSaved to the workspace: docs\/a\.md\n│ Changed 1 file.*\n│ docs\/a\.md {2}\+1 −0\n│ \/diff .*\/undo .*\n$/,
      ),
    });
  });

  it('prints the answer to a command', async () => {
    const { out } = await run([...WORKMATE, 'chat', bot, '/status'], env).ended;
    expect(out).toContain('- Idle\n- Model: main/m1\n');
  });

  it('takes a piped message, and lets no answer steer the terminal', async () => {
    const chat = run([...WORKMATE, 'chat', bot], env);
    chat.child.stdin.end(world.script(say('\u001b[2Jplain\u0007')));
    expect(await chat.ended).toMatchObject({ code: 0, out: '[2Jplain\n' });
  });

  it('holds a conversation in a terminal, with a saved login', async () => {
    const { inviteUrl } = await company.post('/members', { email: 'sam@firm.example' });
    const saved = { XDG_CONFIG_HOME: world.installation.folder };
    expect(await run([...WORKMATE, 'login', inviteUrl], saved).ended).toMatchObject({
      code: 0,
      out: expect.stringContaining('Signed in as sam'),
    });
    expect(statSync(join(world.installation.folder, 'workmate/login.json')).mode & 0o777).toBe(0o600);
    const chat = runInTerminal([...WORKMATE, 'chat', bot], saved);
    await chat.answer('> ', `${world.script(say('First answer.'), say('Second answer.'))}\r`);
    await chat.answer('First answer.', 'More\r');
    await chat.answer('Second answer.', '');
    await chat.answer('> ', '\u0004');
    expect((await chat.ended).code).toBe(0);
  });

  it.each<[string, () => string[], NodeJS.ProcessEnv, RegExp]>([
    ['a failed turn', () => [bot, world.script({ status: 402 })], {}, /run out of credit.*\(provider_out_of_credit\)/],
    ['an unknown bot', () => ['nobody', 'Hi'], {}, /no such bot/],
    ['a wrong token', () => [bot, 'Hi'], { WORKMATE_TOKEN: 'wrong' }, /token is not valid/],
    ['no sign-in', () => [bot, 'Hi'], { WORKMATE_TOKEN: '', XDG_CONFIG_HOME: '/nonexistent' }, /not signed in/],
  ])('exits with 1 and the cause on %s', async (_name, args, overrides, cause) => {
    expect(await run([...WORKMATE, 'chat', ...args()], { ...env, ...overrides }).ended).toEqual({
      code: 1,
      out: '',
      err: expect.stringMatching(cause),
    });
  });
});

describe('signing in, on an installation behind HTTPS that sends no mail', () => {
  // Links are made with it, and nothing is sent there.
  const PUBLIC_URL = 'https://workmate.example';
  const world = useWorld('bubblewrap', () => ({ WORKMATE_PUBLIC_URL: PUBLIC_URL }));
  const operator = { email: 'ops@host.example', name: 'Opal', password: 'correct horse battery' };
  const browser = () => new CookieJar(world.installation);
  let company: Company;
  beforeAll(async () => void (company = await world.company()));

  const newLink = async (): Promise<string> => (await company.post('/me/sign-in-links')).url;
  const login = (given: string, pasted = '') => {
    const { child, ended } = run([...WORKMATE, 'login', given], { XDG_CONFIG_HOME: world.installation.folder });
    child.stdin.end(pasted);
    return ended;
  };
  const savedMember = () => {
    const saved = JSON.parse(readFileSync(join(world.installation.folder, 'workmate/login.json'), 'utf8'));
    return new Client(saved, saved.token).get('/me');
  };

  it('workmate login takes a sign-in link, once', async () => {
    const link = (await newLink()).replace(PUBLIC_URL, world.installation.url);
    expect(await login(` ${link} `)).toMatchObject({ code: 0, out: expect.stringContaining('as olive (owner)') });
    expect(await login(link)).toMatchObject({ code: 1, err: expect.stringContaining('has been used') });
    expect(await savedMember()).toMatchObject({ name: 'olive' });
  });

  it('workmate login takes an address, asks for a link, and stays with that address', async () => {
    const { url } = world.installation;
    const admin = await company.member('admin');
    expect(await login(`${url}/`, ` ${(await admin.post('/me/sign-in-links')).url}\r\n`)).toMatchObject({
      code: 0,
      out: expect.stringContaining(`Open ${url}/terminal in a browser`),
    });
    for (const pasted of ['', 'hello\n'])
      expect(await login(url, pasted)).toMatchObject({ code: 1, err: expect.stringContaining('one of its links') });
    expect(await savedMember()).toMatchObject({ id: admin.id });
  });

  it('each start prints a new link until there is an operator, whose cookie is bound to the host', async () => {
    const printed = () => world.installation.output.match(/https:\/\/workmate\.example\/start#\S+/g) ?? [];
    await until('the first link', () => printed()[0]);
    await world.installation.stop();
    await world.installation.start();
    const code = codeIn(await until('the second link', () => printed()[1]));
    const stale = await browser().request('POST', '/session/first-start', { ...operator, code: codeIn(printed()[0]) });
    expect(stale.status).toBe(404);

    const jar = await browser().enter('first-start', { ...operator, code });
    expect(await jar.get('/session')).toMatchObject({ operator: { name: 'Opal' }, companies: [], sendsMail: false });
    const [cookie] = jar.cookies.values();
    expect(cookie).toMatchObject({ name: '__Host-workmate-operator', secure: true, httpOnly: true, path: '/' });
    const planted = new CookieJar(world.installation, new Map([['own', { ...cookie, name: 'workmate-operator' }]]));
    expect((await planted.get('/session')).operator).toBeNull();
  });

  it('workmate reset-password prints a link that works once', async () => {
    const { email, password } = { email: 'sam@firm.example', password: 'another long password' };
    const { inviteUrl, mailed } = await company.post('/members', { email });
    await browser().enter('invitation', { code: codeIn(inviteUrl), name: 'Sam', password: 'the forgotten one' });
    const asked = await browser().request('POST', '/session/reset-request', { email });
    expect([mailed, asked.body.code]).toEqual([false, 'no_mail']);

    const reset = (address: string, data = world.installation.data) =>
      run([...WORKMATE, 'reset-password', address, '--data', data], { WORKMATE_PUBLIC_URL: `${PUBLIC_URL}/` }).ended;
    const { out } = await reset('Sam@Firm.example');
    expect(out).toContain(`${PUBLIC_URL}/reset#`);
    await browser().enter('reset', { code: codeIn(out), password });
    expect((await browser().request('POST', '/session/reset', { code: codeIn(out), password })).status).toBe(404);
    expect((await browser().enter('password', { email, password })).realm).toBe(company.id);

    expect(await reset('sam')).toMatchObject({ code: 1, err: expect.stringContaining('not an e-mail address') });
    expect(await reset(email, world.installation.folder)).toMatchObject({
      code: 1,
      err: expect.stringContaining('Name the folder that Workmate runs on'),
    });
  });
});

describe('workmate start', () => {
  const made: Installation[] = [];
  const install = (sandbox: Sandbox, env: NodeJS.ProcessEnv = {}) =>
    made[made.push(new Installation(sandbox, env)) - 1] as Installation;
  let model: ScriptedModel;
  beforeAll(async () => void (model = await ScriptedModel.start()));
  afterAll(() => model.stop());
  afterEach(async () => {
    for (const installation of made.splice(0).reverse()) await installation.remove();
  });

  it('listens on loopback, makes its own secrets, and will not share its folder or take a wrong master key', async () => {
    const installation = await install('bubblewrap').start();
    expect(installation.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const neighbour = createServer();
    await once(neighbour.listen(Number(new URL(installation.url).port), '127.0.0.2'), 'listening');
    neighbour.close();
    expect(statSync(join(installation.data, 'secrets.json')).mode & 0o777).toBe(0o600);
    expect(await run([...WORKMATE, 'start', '--data', installation.data], {}).ended).toMatchObject({
      code: 1,
      err: expect.stringContaining('already running'),
    });

    expect((await Company.create(installation, model)).created.warnings).toEqual([]);
    expect((await Company.create(installation, model)).created.warnings).toEqual([
      expect.stringContaining('no limits on memory'),
    ]);

    const pids = [installation.postgres.pid, installation.pidOf('api'), installation.pidOf('worker')];
    await installation.stop('SIGKILL');
    await until('all that it started to end', () => pids.every((pid) => !existsSync(`/proc/${pid}/cwd`)));
    installation.env = { WORKMATE_MASTER_KEY: Buffer.alloc(32).toString('base64') };
    await expect(installation.start()).rejects.toThrow(/exit 1[^]*master key is not the one/);
    installation.env = {};
    installation.sandbox = 'none';
    await expect(installation.start()).rejects.toThrow(/exit 1[^]*serves only one/);
  });

  it('with auto takes Docker where an engine answers, else bubblewrap, and says which', async () => {
    const without = install('auto');
    without.env = { DOCKER_HOST: `unix://${without.folder}/no-engine.sock` };
    expect((await without.start()).output).toMatch(/^Sandbox: bubblewrap.*no Docker engine answers/m);
    expect((await install('auto').start()).output).toMatch(
      sandboxes().includes('docker') ? /^Sandbox: Docker/m : /^Sandbox: bubblewrap/m,
    );
  });

  it('with none warns, works, and refuses a second tenant', async () => {
    const installation = await install('none').start();
    expect(installation.output).toMatch(/^Sandbox: none\. WARNING/m);
    const company = await Company.create(installation, model);
    expect(
      await company.ask(await company.bot(), model.script(shell('echo a >docs/a.md'), say('Done.'))),
    ).toMatchObject({ files: ['docs/a.md'] });
    await expect(Company.create(installation, model)).rejects.toThrow(/409.*sandbox_required/);
  });

  it('says what to do where the system forbids user namespaces', async () => {
    const { data } = install('bubblewrap');
    // A sandbox that may make no further user namespace is such a system.
    const forbidding = ['bwrap', '--dev-bind', '/', '/', '--unshare-user', '--disable-userns', '--uid', '1000', '--'];
    const { code, err } = await run(
      [...forbidding, ...WORKMATE, 'start', '--data', data, '--sandbox', 'bubblewrap'],
      {},
    ).ended;
    expect([code, err]).toEqual([
      1,
      expect.stringMatching(/does not let bubblewrap make namespaces[^]*apparmor[^]*sysctl/),
    ]);
  });

  it('runs on a database of your own without a superuser, and refuses to serve under a role that bypasses row-level security', async () => {
    const server = await install('bubblewrap').start();
    const { url } = server.postgres;
    await server.sql(`create role firm login createrole password 'secret'`);
    await server.sql('grant workmate_app, workmate_lookup to firm with admin option');
    await server.sql('create database firm owner firm');
    await server.sql(`create role bypasser login bypassrls password 'secret' in role workmate_app`);
    const DATABASE_URL = url('firm', 'secret', 'firm');

    const own = await install('bubblewrap', { DATABASE_URL }).start();
    const company = await Company.create(own, model);
    expect(await company.ask(await company.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
    expect(existsSync(join(own.data, 'postgres'))).toBe(false);
    expect(readFileSync(`/proc/${own.pidOf('worker')}/environ`, 'utf8')).not.toContain(DATABASE_URL);
    await expect(install('bubblewrap', { DATABASE_URL }).start()).rejects.toThrow('master key is not the one');
    await own.kill('api');
    expect((await company.request('GET', '/me')).status).toBe(200);
    await own.stop();

    await server.sql('grant connect on database firm to bypasser');
    for (const login of [
      url('postgres', server.secrets.postgresPassword, 'firm'),
      url('bypasser', 'secret', 'firm'),
      DATABASE_URL,
    ]) {
      own.env = { DATABASE_URL, WORKMATE_APP_DATABASE_URL: login };
      await expect(own.start()).rejects.toThrow(/exit 1[^]*can bypass row-level security/);
    }
  });

  it('names the file of a runtime that is wrongly defined, and a turn says when its command is missing', async () => {
    const installation = install('bubblewrap');
    const file = join(installation.data, 'runtimes/mine/runtime.json');
    mkdirSync(join(file, '..'));
    writeFileSync(file, '{"comand": "x"}');
    await expect(installation.start()).rejects.toThrow(/mine\/runtime\.json does not define a runtime[^]*comand/);
    writeFileSync(file, '\uFEFF{"command": "not-installed"}\r\n');
    const company = await Company.create(await installation.start(), model);
    expect(await company.ask(await company.bot({ runtime: 'mine' }), 'Hello')).toMatchObject({
      error: { code: 'agent_missing' },
    });
  });

  it.each(['OPENAI', 'ANTHROPIC', 'DEEPSEEK'])(
    'leads from %s_API_KEY to a first answer, and stops at Ctrl-C',
    async (vendor) => {
      const { data, folder } = install('bubblewrap');
      const env = {
        [`${vendor}_API_KEY`]: model.newKey(),
        [`${vendor}_BASE_URL`]: model.url,
        WORKMATE_PRIVATE_HOSTS: '127.0.0.1',
        XDG_CONFIG_HOME: folder,
      };
      const terminal = runInTerminal(
        [...WORKMATE, 'start', '--data', data, '--port', '0', '--sandbox', 'bubblewrap'],
        env,
      );
      try {
        await terminal.answer('Set one up', '\r');
        await terminal.answer("company's name", '示例公司\r');
        await terminal.answer('e-mail', 'not an address\r');
        await terminal.answer('must be an e-mail address', '\rlin@firm.example\r');
        await terminal.answer('Ask your bot', `${model.script(say('Glad to be here.'))}\r`);
        await terminal.answer('Glad to be here.', '');
        await terminal.answer('chat assistant', '');
        expect(await run([...WORKMATE, 'chat', 'assistant', 'Again'], { XDG_CONFIG_HOME: folder }).ended).toMatchObject(
          { code: 0, out: 'Glad to be here.\n' },
        );
      } finally {
        terminal.child.stdin.write('\u0003');
      }
      expect((await terminal.ended).code).toBe(0);
    },
  );
});
