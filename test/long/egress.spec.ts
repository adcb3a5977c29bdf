import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { gitServer, npmRegistry } from '../stand-ins/outside/services.js';
import { hello, OUTSIDE, useSites } from '../stand-ins/outside/site.js';
import { buttonsOf, cardSaying } from '../support/cards.js';
import type { Company } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { answer, connectionsOf, trailOf, useOpenWorld, verdictsOf } from '../support/outside.js';
import { gate, until } from '../support/waiting.js';

const startSite = useSites();

async function botWith(company: Company, rules: object, fields: object = {}) {
  const bot = await company.lightBot({ remembers: false, ...fields });
  await company.patch(`/bots/${bot}/egress`, rules);
  return bot;
}

/** A script for Node that has the proxy's `port` and the header `auth`, for what no ordinary client would send. */
const raw = (script: string) => `node -e '
  const { port, username, password } = new URL(process.env.http_proxy);
  const auth = "Proxy-Authorization: Basic " + btoa(username + ":" + password);
  const dial = () => require("net").connect({ port, host: "127.0.0.1", allowHalfOpen: true });
  ${script}'`;

describe.each(sandboxes())('programs under %s', (sandbox) => {
  const { world, tls, run } = useOpenWorld(sandbox);
  let company: Company;
  beforeAll(async () => void (company = await world.company()));

  const trusting = () => `echo '${tls.certificate.cert}' >ca.pem
    export CURL_CA_BUNDLE=$PWD/ca.pem GIT_SSL_CAINFO=$PWD/ca.pem NODE_EXTRA_CA_CERTS=$PWD/ca.pem;`;

  it.each(['http', 'https'] as const)('curl, git, npm and Node work over %s', async (scheme) => {
    const options = scheme === 'https' ? tls : {};
    const { folder } = world.installation;
    const [web, git, npm] = await Promise.all(
      [hello, gitServer(folder), npmRegistry(folder, scheme)].map((handle) => startSite(handle, options)),
    );
    const bot = await botWith(company, { hosts: [web.url, git.url, npm.url], others: 'deny' });
    const turn = await run(
      company,
      bot,
      `${trusting()} curl -sS ${web.url}; echo
      node -e 'fetch("${web.url}").then((r) => r.text()).then(console.log)'
      git clone -q ${git.url}/tea.git && cat tea/tea.txt
      (cd tea; head -c 3000000 /dev/urandom >big; git add big; git -c user.name=a -c user.email=a@b commit -qm Big; git push -q origin HEAD:big)
      git ls-remote ${git.url}/tea.git big | cut -f2
      echo {} >package.json; npm install --loglevel error --fetch-retries 0 --registry ${npm.url} kettle >/dev/null && node -p 'require("kettle")'`,
    );
    expect(turn.reply).toBe('hello\nhello\noolong\nrefs/heads/big\nboiling');
    expect(web.heard + git.heard + npm.heard).not.toMatch(/proxy-/i);

    const connections = await connectionsOf(company, turn.id);
    expect(new Set(connections.map(({ host, port, outcome }) => `${host}:${port} ${outcome}`))).toEqual(
      new Set([web, git, npm].map(({ host }) => `${host} allowed`)),
    );
    expect(connections.filter(({ endedAt, sent, received }) => !endedAt || sent + received === 0)).toEqual([]);
    expect(Math.max(...connections.map(({ sent }) => sent))).toBeGreaterThan(3_000_000);
  });

  it('reach no host that is not listed, nor any past the proxy', async () => {
    const [plain, secure] = [await startSite(hello), await startSite(hello, tls)];
    const bot = await botWith(company, { others: 'deny' });
    const turn = await run(
      company,
      bot,
      `curl -sS ${plain.url}; curl -sSk ${secure.url}; curl -sS --noproxy '*' ${plain.url}
      git ls-remote ${secure.url}/tea.git; npm view --fetch-retries 0 --registry ${secure.url} kettle`,
    );
    expect(turn.reply).toMatch(
      /^Workmate: \S+ is not among this bot's hosts.*\ncurl: \(56\).*403.*\ncurl: \(7\).*\nfatal: .*403.*\nnpm error/,
    );
    expect([plain.connections, secure.connections]).toEqual([0, 0]);
    expect(new Set(await verdictsOf(company, turn.id))).toEqual(new Set(['refused unlisted']));
  });

  it("OpenCode connects to nothing by itself, and its shell waits for a new host's approval", async () => {
    const site = await startSite(hello, tls);
    const bot = await company.bot({ remembers: false });
    const { id, status } = await run(company, bot, `curl -sSk ${site.url}`);
    expect([status, site.connections]).toEqual(['waiting', 0]);
    const { approval, turn } = await answer(company, id, 'allow');
    expect([approval.detail, turn.reply]).toEqual([site.host, 'hello']);
    expect(await connectionsOf(company, id)).toMatchObject([{ port: site.port, reason: 'approved' }]);
  });
});

describe('egress', () => {
  const { world, tls, run, call } = useOpenWorld('bubblewrap');
  let company: Company;
  beforeEach(async () => void (company = await world.company()));

  describe('at a new host', () => {
    it('asks once for all connections of a turn, and again in the next', async () => {
      const site = await startSite(hello);
      const bot = await botWith(company, {});
      const first = await run(company, bot, `curl -s ${site.url} & curl -sp ${site.url} & wait; curl -s ${site.url}`);
      expect([first.status, site.connections]).toEqual(['waiting', 0]);
      const { approval, turn } = await answer(company, first.id, 'allow');
      expect(approval).toMatchObject({ kind: 'permission', detail: site.host, pattern: site.host });
      expect(turn.reply).toBe('hellohellohello');

      const second = await run(company, bot, `curl -s ${site.url}; curl -s ${site.url}`);
      expect((await answer(company, second.id, 'deny')).turn.reply).toMatch(/^(Workmate: .* was denied\.\n?){2}$/);
      expect(await verdictsOf(company, second.id)).toEqual(['refused denied', 'refused denied']);
      expect(site.visits).toHaveLength(3);
    });

    it('keeps "always" to that port and that conversation, until it is cleared', async () => {
      const [site, other] = [await startSite(hello), await startSite(hello)];
      const bot = await botWith(company, {});
      const curl = (url: string, room = 'main') => run(company, bot, `curl -s ${url}`, { room });
      const expectAsked = async ({ id, status }) => {
        expect(status).toBe('waiting');
        await answer(company, id, 'deny');
      };
      await answer(company, (await curl(site.url)).id, 'always');
      expect((await curl(site.url)).reply).toBe('hello');
      await expectAsked(await curl(other.url));
      await expectAsked(await curl(site.url, 'elsewhere'));
      const command = async (text: string) =>
        (await company.post(`/bots/${bot}/messages`, { room: 'main', text })).reply;
      expect(await command('/allowed')).toContain(String(site.port));
      await command('/allowed clear');
      await expectAsked(await curl(site.url));
    });

    it('goes on when the card in the chat is answered', async () => {
      const site = await startSite(hello);
      const office = await world.office('slack', 'socket', { settings: { replyIn: 'place', language: 'en' } });
      const text = world.script(shell(`curl -s ${site.url}`), repeatOutput);
      await office.mention(office.lin, text);
      const card = await cardSaying(office, /wants to connect to a host[^]*Always allow covers/);
      expect([buttonsOf(card), site.connections]).toEqual([['Allow once', 'Always allow', 'Deny'], 0]);
      await office.mention(office.lin, 'allow');
      await until('the answer', () => office.posts().find((post) => post.text === 'hello'));
    });

    it('withdraws the question of a turn that ends, and connects to nothing', async () => {
      const site = await startSite(hello);
      const bot = await botWith(company, {});
      const { id } = await run(company, bot, `curl -s ${site.url}`);
      await company.post(`/turns/${id}/stop`);
      await until('the end', async () => (await company.outcome(id)).status === 'cancelled');
      expect([await company.approvals(), site.connections]).toEqual([[], 0]);
      expect(await verdictsOf(company, id)).toEqual(['refused unanswered']);
    });

    it('asks about ten hosts in a turn, and no more', async () => {
      const sites = await Promise.all(Array.from({ length: 11 }, () => startSite(hello)));
      const bot = await botWith(company, {});
      let turn = await run(company, bot, sites.map(({ url }) => `curl -s ${url}`).join(';'));
      while (turn.status === 'waiting') ({ turn } = await answer(company, turn.id, 'deny'));
      expect(await verdictsOf(company, turn.id)).toEqual([
        ...Array(10).fill('refused denied'),
        'refused too_many_hosts',
      ]);
    });
  });

  it("refuses a private address that is not on the operator's list, however it is named", async () => {
    const [near, other] = [
      await startSite(hello, { address: '127.0.0.1' }),
      await startSite(hello, { address: '127.0.0.3' }),
    ];
    const refused = await company.request('PATCH', `/bots/${await botWith(company, {})}/egress`, {
      hosts: [other.host],
    });
    expect([refused.status, refused.body.code]).toEqual([400, 'private_address']);

    const bot = await botWith(company, { hosts: [`localhost:${near.port}`] });
    const names = [`localhost:${near.port}`, other.host, `0x7f.3:${other.port}`, `[::ffff:127.0.0.3]:${other.port}`];
    const curls = names.flatMap((name) => ['', '-p'].map((tunnel) => `curl -gs ${tunnel} --noproxy '' http://${name}`));
    const turn = await run(company, bot, curls.join(';'));
    expect(turn.reply).toContain('WORKMATE_PRIVATE_HOSTS');
    expect(await verdictsOf(company, turn.id)).toEqual(curls.map(() => 'refused private_address'));
    expect([near.connections, other.connections]).toEqual([0, 0]);
  });

  it('finds out what a name leads to only once it is allowed', async () => {
    const site = await startSite(hello, { address: '127.0.0.1' });
    const bot = await botWith(company, {});
    const { id, status } = await run(company, bot, `curl -s --noproxy '' http://LOCALHOST.:${site.port}`);
    expect(status).toBe('waiting');
    const { approval, turn } = await answer(company, id, 'allow');
    expect([approval.detail, turn.reply]).toEqual([`localhost:${site.port}`, expect.stringMatching(/private address/)]);
  });

  it('judges a redirect by itself, and tells a server its own name only', async () => {
    const other = await startSite(hello);
    const site = await startSite((_visit, response) => response.writeHead(302, { location: other.url }).end());
    const bot = await botWith(company, { hosts: site.host, others: 'deny' });
    const turn = await run(company, bot, `curl -sL -H 'Host: ${other.host}' ${site.url}`);
    expect(await verdictsOf(company, turn.id)).toEqual(['allowed listed', 'refused unlisted']);
    expect([site.visits[0].headers.host, other.connections]).toEqual([site.host, 0]);
  });

  it('lets a read-only bot reach no host, even if its agent does not ask', async () => {
    const site = await startSite(hello);
    const bot = await botWith(company, { hosts: [site.host] }, { tier: 'read-only' });
    const turn = await call(company, bot, use('unasked', { command: `curl -s ${site.url}` }));
    expect([turn.reply, site.connections]).toEqual([expect.stringMatching(/read-only/), 0]);
  });

  it('serves nobody who lacks the token, and answers nonsense with its cause', async () => {
    const site = await startSite(hello);
    const bot = await botWith(company, { hosts: [site.host] });
    const script = `const ask = (text) => new Promise((done) => {
        const socket = dial().on("data", (said) => done(socket.destroy() && String(said).split("\\r")[0]));
        socket.write(text + "\\r\\nHost: x\\r\\n\\r\\n");
      });
      (async () => { for (const text of [
        "CONNECT ${site.host} HTTP/1.1",
        "GET ${site.url}/ HTTP/1.1\\r\\nProxy-Authorization: Basic " + btoa("workmate:wrong"),
        "CONNECT ${OUTSIDE} HTTP/1.1\\r\\n" + auth,
        "CONNECT ${OUTSIDE}:99999 HTTP/1.1\\r\\n" + auth,
        "GET ftp://${site.host}/ HTTP/1.1\\r\\n" + auth,
        "GET http://a@${site.host}/ HTTP/1.1\\r\\n" + auth,
      ]) console.log((await ask(text)).split(" ")[1]) })()`;
    expect((await run(company, bot, raw(script))).reply).toBe('407\n407\n400\n400\n400\n400');
    expect(site.connections).toBe(0);
  });

  it('carries large amounts both ways, past a half-close, and counts each byte', async () => {
    const answered = randomBytes(20_000_000);
    let heard = 0;
    const server = createServer({ allowHalfOpen: true }, (socket) =>
      socket.on('data', (bytes) => (heard += bytes.length)).on('end', () => socket.end(answered)),
    );
    await once(server.listen(0, OUTSIDE), 'listening');
    const host = `${OUTSIDE}:${(server.address() as AddressInfo).port}`;
    const script = `const socket = dial();
      socket.write("CONNECT ${host} HTTP/1.1\\r\\n" + auth + "\\r\\n\\r\\nearly");
      socket.once("data", () => socket.end(Buffer.alloc(5e6)).pipe(process.stdout));`;
    const turn = await run(company, await botWith(company, { hosts: [host] }), `${raw(script)} | (sleep 1; sha256sum)`);
    server.close();
    expect([turn.reply, heard]).toEqual([`${createHash('sha256').update(answered).digest('hex')}  -`, 5_000_005]);
    expect(await connectionsOf(company, turn.id)).toMatchObject([{ sent: 5_000_005, received: answered.length }]);
  });

  it('keeps working after more connections than a link holds at once, whatever became of them', async () => {
    const [site, unlisted, gone] = [await startSite(hello), await startSite(hello), await startSite(hello)];
    gone.stop();
    const bot = await botWith(company, { hosts: [site.host, gone.host], others: 'deny' });
    const each = [site, unlisted, gone].map(({ url }) => `curl -s ${url}; curl -sp ${url}`).join(';');
    const turn = await run(
      company,
      bot,
      `for i in $(seq 135); do ${each}; done >/dev/null; curl -s ${gone.url}; curl -s ${site.url}`,
    );
    expect(turn.reply).toBe(`Workmate: The connection to ${gone.host} failed (ECONNREFUSED).\nhello`);
    const counts = Object.entries(Object.groupBy(await verdictsOf(company, turn.id), String)).map(([key, all]) => [
      key,
      all?.length,
    ]);
    expect(Object.fromEntries(counts)).toEqual({
      'allowed listed': 271,
      'refused unlisted': 270,
      'failed listed': 271,
    });
  });

  it('stops a turn that would fill the log', async () => {
    const site = await startSite(hello);
    const turn = await run(
      company,
      await botWith(company, { others: 'deny' }),
      `curl -sZ --parallel-immediate --parallel-max 8 '${site.url}/[1-5100]' >/dev/null`,
    );
    expect(turn.error?.code).toBe('connection_limit');
    expect(await company.sql('select from connection where turn_id = $1', [turn.id])).toHaveLength(5000);
  });

  it('logs a tunnel before it is used, and ends it with the turn', async () => {
    const site = await startSite((_visit, response) => response.write('more to come'), tls);
    const bot = await botWith(company, { hosts: [site.host] });
    const held = gate(say('Done.'));
    const id = await company.send(bot, world.script(shell(`curl -sk ${site.url} >/dev/null 2>&1 &`), held.step));
    await until('the request', () => site.visits[0]);
    expect(await connectionsOf(company, id)).toMatchObject([{ outcome: 'allowed', endedAt: null }]);
    held.open();
    expect((await company.outcome(id)).status).toBe('done');
    expect(await connectionsOf(company, id)).toMatchObject([{ outcome: 'allowed', endedAt: expect.any(String) }]);
  });

  it('takes a change of the list at once, and tells the agent with its next request', async () => {
    const site = await startSite(hello);
    const bot = await botWith(company, { hosts: [site.host], presets: ['npm'], others: 'deny' });
    const curl = shell(`curl -s ${site.url}`);
    const revoke = () => company.patch(`/bots/${bot}/egress`, { hosts: [] }).then(() => curl);
    const first = await company.ask(bot, world.script(curl, revoke, say('Done.')));
    expect(await verdictsOf(company, first.id)).toEqual(['allowed listed', 'refused unlisted']);
    const promptOf = async ({ id }) => (await company.events(id, 'prompt'))[0].payload;
    expect(await promptOf(first)).toContain(`registry.yarnpkg.com, ${site.host}. Any other is refused.`);
    expect(await promptOf(await company.ask(bot, world.script(say('Hi.'))))).toContain('registry.yarnpkg.com. Any');
    expect(await promptOf(await company.ask(bot, world.script(say('Hi.'))))).not.toContain('wm-network');
  });

  it('stores a list as it was meant, records each change, and keeps it through a rollback', async () => {
    const bot = await company.lightBot();
    const path = `/bots/${bot}/egress`;
    expect(await company.get(path)).toEqual({ hosts: [], presets: [], others: 'ask' });
    const clean = { hosts: ['*.b.example', 'a.example'], presets: ['npm'], others: 'ask' };
    expect(
      await company.patch(path, { hosts: ' HTTPS://A.example./docs,\r\n*.B.example\n', presets: ['NPM', 'npm'] }),
    ).toEqual(clean);
    await company.patch(path, clean);
    await company.patch(path, { hosts: ['a.example'], others: 'deny' });
    await company.patch(`/bots/${bot}`, { name: 'Bo' });
    await company.post(`/bots/${bot}/rollback`, { revision: 1 });
    expect(await company.get(path)).toEqual({ ...clean, hosts: ['a.example'], others: 'deny' });
    expect((await trailOf(company, /^hosts_/)).map(({ data }) => data)).toEqual([
      { bot, added: '[npm] *.b.example a.example', removed: '', others: 'ask' },
      { bot, added: '', removed: '*.b.example', others: 'deny' },
    ]);
    const { status, body } = await company.request('PATCH', path, { hosts: 'a.example *' });
    expect([status, body.detail]).toEqual([400, expect.stringMatching(/^hosts: "\*" covers too much/)]);
  });

  it('filters and pages the log, hides it from other companies, and drops what is old', async () => {
    const site = await startSite(hello);
    const [open, closed] = [await botWith(company, { hosts: [site.host] }), await botWith(company, { others: 'deny' })];
    const first = await run(company, open, `curl -s ${site.url}`);
    await run(company, closed, `curl -s ${site.url}`);
    const bots = async (query: string) => (await company.get(`/connections?${query}`)).items.map(({ bot }) => bot);
    expect(await bots(`host=${encodeURIComponent(`${site.url}/a`)}`)).toEqual([closed, open]);
    expect([await bots('outcome=refused'), await bots(`bot=${open}`), await bots('host=nowhere')]).toEqual([
      [closed],
      [open],
      [],
    ]);
    expect(await bots(`after=${(await company.get('/connections?limit=1')).next}`)).toEqual([open]);
    expect(await connectionsOf(await world.company(), first.id)).toEqual([]);

    await company.sql(`update connection set started_at = now() - interval '91 days' where turn_id = $1`, [first.id]);
    await run(company, closed, `curl -s ${site.url}`);
    expect(await bots('')).toEqual([closed, closed]);
  });
});
