import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import type { SlackStandIn } from '../stand-ins/chat/slack.js';
import { say, sendFile } from '../stand-ins/model/scripted-model.js';
import type { Client } from '../support/client.js';
import { Office } from '../support/office.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap', () => ({ WORKMATE_LEASE_SECONDS: '6' }));

const PLATFORMS = ['feishu', 'slack'] as const;
const IN_PLACE = { settings: { replyIn: 'place', language: 'en' } };
const texts = (posts: { text: string }[]) => posts.map(({ text }) => text);

describe.each(PLATFORMS)('a channel on %s', (name) => {
  const secretField = name === 'slack' ? 'botToken' : 'appSecret';

  it.concurrent('is checked when it is saved, and its secrets are never shown or stored in the clear', async () => {
    const office = await world.office(name, 'webhook');
    const { company, platform } = office;
    const bot = await company.lightBot();
    const good = platform.credentials(platform.app(), 'webhook');
    const refusal = async (changes: object) => {
      const { status, body } = await company.request('POST', `/bots/${bot}/channels`, { ...good, ...changes });
      return [status, body.code, body.detail];
    };
    expect(await refusal({ [secretField]: 'xoxb-wrong' })).toEqual([
      400,
      'invalid_credentials',
      expect.stringContaining('does not accept the'),
    ]);
    expect(await refusal({ signingSecret: undefined, encryptKey: undefined, verificationToken: undefined })).toEqual([
      400,
      'invalid_input',
      expect.stringMatching(/^(signingSecret|encryptKey): is needed for the transport "webhook"/),
    ]);
    expect(await refusal({ apiUrl: platform.url.replace('127.0.0.1', 'localhost') })).toEqual([
      400,
      'unknown_server',
      expect.any(String),
    ]);
    expect(await refusal(platform.credentials(office.app, 'socket'))).toEqual([409, 'app_in_use', expect.any(String)]);
    expect((await (await company.member()).request('POST', `/bots/${bot}/channels`, good)).status).toBe(403);

    const rows = await company.sql(
      `select c::text, encode(sealed_credentials, 'escape') from channel c where tenant_id = $1`,
      [company.id],
    );
    const shown = await company.get(`/bots/${office.bot}/channels`);
    expect([rows.length, shown.items[0].webhookUrl]).toEqual([1, office.app.webhookUrl]);
    expect(JSON.stringify([rows, shown, world.installation.output])).not.toContain(office.app.secret);
  });

  it.concurrent('answers a forged, stale, malformed or oversized request with a 4xx, and stores nothing', async () => {
    const office = await world.office(name, 'webhook');
    const { platform, app } = office;
    const event =
      platform.eventOf(app, {
        type: 'message',
        message: platform.write(office.group, office.lin, 'hi', { mention: [app] }),
      }) ?? {};
    const status = async (request: RequestInit, url = app.webhookUrl ?? '') =>
      (await fetch(url, { method: 'POST', ...request })).status;
    const signed = platform.webhookRequest(app, event);
    const hours = (count: number) => Date.now() + count * 3600_000;
    expect([
      await status(platform.webhookRequest(platform.app(), event)),
      await status({ body: signed.body }),
      await status({ ...signed, body: JSON.stringify({ ...event, changed: true }) }),
      await status(platform.webhookRequest(app, event, hours(-9))),
      await status(platform.webhookRequest(app, event, hours(9))),
      await status(platform.webhookRequest(app, [])),
      await status({ ...signed, body: 'x'.repeat(3 * 2 ** 20) }),
      await status(signed, app.webhookUrl?.replace(/.{12}$/, '0'.repeat(12))),
    ]).toEqual([401, 401, 401, 401, 401, 400, 413, 404]);
    expect(await office.company.sql('select from seen_event where channel_id = $1', [office.channelId])).toEqual([]);
    expect([await status(signed), texts(await office.settled())]).toEqual([200, ['Hello.']]);
  });

  it.concurrent('says what it lacks, and posts what it could not once that is mended', async () => {
    const office = await world.office(name, 'webhook', IN_PLACE);
    const scope = name === 'slack' ? 'chat:write' : 'im:message:send_as_bot';
    office.app.missingScopes.add(scope);
    expect((await office.ask(office.lin)).posts).toEqual([]);
    expect(await office.health()).toEqual({
      status: 'impaired',
      problems: [{ code: `missing_scope:${scope}`, message: expect.stringContaining(`lacks the scope ${scope}`) }],
    });
    const check = async () => (await office.company.post(`${office.channelPath}/check`)).health;
    expect((await check()).problems).toMatchObject([{ message: expect.stringContaining('which it needs to answer') }]);
    office.app.missingScopes.clear();
    expect([await check(), texts(await office.settled())]).toEqual([{ status: 'ok', problems: [] }, ['Done.']]);
  });

  it.concurrent("goes down with its credentials, and disturbs no other company's", async () => {
    const [broken, sound] = [await world.office(name, 'socket'), await world.office(name, 'socket')];
    broken.app.isRevoked = true;
    broken.app.dropSockets();
    await until('the reason', async () => /revoked|does not accept/.test((await broken.health()).problems[0]?.message));
    expect([(await broken.health()).status, (await sound.ask(sound.lin)).text, sound.app.connections]).toEqual([
      'down',
      'Done.',
      1,
    ]);

    await broken.mention(broken.lin, 'said meanwhile');
    broken.app.isRevoked = false;
    await broken.company.patch(broken.channelPath, { transport: 'socket' });
    await broken.untilListening();
    expect([texts(await broken.settled()), texts(sound.posts())]).toEqual([['Hello.'], ['Done.']]);
  });

  it.concurrent(
    'changes its transport, is removed and comes back with its sessions, while the server runs',
    async () => {
      const office = await world.office(name, 'socket', IN_PLACE);
      const { company, platform, app } = office;
      await office.ask(office.lin, { text: 'remember the teapot' });
      const secretsOf = (credentials) => ({ ...credentials, platform: undefined, apiUrl: undefined, appId: undefined });
      const others = await company.request(
        'PATCH',
        office.channelPath,
        secretsOf(platform.credentials(platform.app(), 'socket')),
      );
      expect(others.body.code).toBe(name === 'slack' ? 'other_app' : 'invalid_credentials');
      app.webhookUrl = (
        await company.patch(office.channelPath, secretsOf(platform.credentials(app, 'webhook')))
      ).webhookUrl;
      await until('the socket to close', () => app.sockets.size === 0);
      expect((await office.ask(office.lin)).text).toBe('Done.');

      await company.ok('DELETE', office.channelPath);
      await office.mention(office.lin, 'said while removed');
      expect([(await company.get(`/bots/${office.bot}/channels`)).items, await office.rooms()]).toEqual([[], []]);
      await company.post(`/bots/${office.bot}/channels`, { ...platform.credentials(app, 'webhook'), ...IN_PLACE });
      await office.untilListening();
      expect((await office.ask(office.lin)).raw.match(/the teapot|while removed/g)).toEqual(['the teapot']);
    },
  );

  it.concurrent(
    'notices a socket that has gone mute, rebuilds it and fetches the gap; a quiet one is left alone',
    async () => {
      const [office, quiet] = [await world.office(name, 'socket', IN_PLACE), await world.office(name, 'socket')];
      const thread = await office.say(office.wang, 'a root');
      await office.say(office.wang, 'a reply', { thread });
      office.app.muteSockets();
      office.app.fail('connect', { error: 500, times: 2 });
      office.app.fail('history', { error: 500 });
      const script = world.script(say('In the room.'));
      await office.say(office.zhao, 'said in the gap');
      await office.mention(office.lin, script);
      await office.mention(office.lin, world.script(say('In the thread.')), { thread });

      expect((await office.untilHealth('down')).problems).toHaveLength(1);
      await office.untilListening();
      expect(texts(await office.settled()).sort()).toEqual(['In the room.', 'In the thread.']);
      expect(world.model.requestsWith(script)[0]?.prompt).toMatch(/from="小赵".*\nsaid in the gap/);
      expect([office.app.connections, quiet.app.connections, (await quiet.health()).status]).toEqual([2, 1, 'ok']);
      // The newcomer was met in history first, and is the same member when they write again.
      await office.say(office.zhao, 'and live');
      expect((await office.company.get('/members')).items).toHaveLength(4);
    },
  );

  it.concurrent('opens no socket to a private address that its platform names', async () => {
    const office = await world.office(name, 'socket');
    office.app.socketHost = 'localhost';
    office.app.dropSockets();
    await until('two more attempts', () => office.app.count('connect') >= 4);
    expect([(await office.health()).status, office.app.connections]).toEqual(['down', 1]);
  });

  it.concurrent('does not acknowledge what it could not store, and finds it in the history', async () => {
    const office = await world.office(name, 'socket');
    office.app.fail('person', { error: 500 });
    const message = office.platform.write(office.group, office.lin, 'hi', { mention: [office.app] });
    expect(await office.platform.announce([office.app], { type: 'message', message })).toEqual([false]);
    await until('the answer', () => office.posts().length > 0);
    expect(await office.platform.announce([office.app], { type: 'message', message })).toEqual([true]);
    expect(texts(await office.settled())).toEqual(['Hello.']);
  });
});

describe('any channel', () => {
  it.concurrent("that hangs in many chats does not hold up the company's other bots", async () => {
    const stuck = await world.office('feishu', 'webhook');
    const sound = await Office.open(stuck.platform, world.model, stuck.company, 'webhook');
    stuck.app.fail('post', { error: 'hang', times: 20 });
    for (let count = 0; count < 20; count++)
      await stuck.say(stuck.lin, '/help', { chat: stuck.platform.direct(stuck.app) });
    await sound.command(sound.lin, '/help');
    expect(stuck.app.count('post')).toBeLessThan(16);
    await stuck.company.ok('DELETE', stuck.channelPath);
  });

  it.concurrent('hears someone whom it knows without waiting for their daily look-up', async () => {
    const office = await world.office('slack', 'webhook');
    await office.say(office.lin, 'hello');
    await office.company.sql('update chat_identity set ask_again_at = now() where tenant_id = $1', [office.company.id]);
    office.app.fail('person', { error: 'hang' });
    const message = office.platform.write(office.group, office.lin, 'hello again');
    expect(await office.platform.announce([office.app], { type: 'message', message })).toEqual([true]);
    expect([(await office.ask(office.lin)).text, office.app.count('person')]).toEqual(['Done.', 2]);
  });

  it.concurrent(
    'gives up a delivery that fails inside Workmate, so that the next one is not held up for long',
    async () => {
      const office = await world.office('feishu', 'webhook', IN_PLACE);
      const loseFiles = () => {
        rmSync(join(world.installation.data, 'tenants', office.company.id, 'attachments'), { recursive: true });
        return say('Here.');
      };
      expect((await office.ask(office.lin, { steps: [sendFile('AGENTS.md'), loseFiles] })).text).toMatch(
        /^Here\.\nThe file AGENTS\.md could not be sent/,
      );
      expect(await office.deliveries('status=failed')).toMatchObject([{ problem: { code: 'internal_error' } }]);
    },
  );

  it.concurrent(
    'apologizes once for a file, however often a check finds nothing wrong and it is tried again',
    async () => {
      const office = await world.office('feishu', 'webhook', IN_PLACE);
      office.app.fail('upload', { error: 230027, times: 2 });
      await office.ask(office.lin, { steps: [sendFile('AGENTS.md'), say('Here.')] });
      await office.company.post(`${office.channelPath}/check`);
      expect([(await office.settled()).length, office.app.count('upload')]).toEqual([2, 2]);
    },
  );

  it.concurrent("shows a group's turns to admins, and to no member who only may use the bot", async () => {
    const office = await world.office('slack', 'webhook');
    await office.ask(office.lin);
    await office.ask(office.lin, { chat: office.platform.direct(office.app) });
    const statuses = async (client: Client) =>
      Promise.all((await office.turns()).map(async ({ id }) => (await client.request('GET', `/turns/${id}`)).status));
    expect([await statuses(office.company), await statuses(await office.company.member())]).toEqual([
      [200, 404],
      [404, 404],
    ]);
  });
});

describe('Feishu', () => {
  it.concurrent('answers the test of its address, and refuses a wrong token or another app', async () => {
    const { platform, app } = await world.office('feishu', 'webhook');
    const post = (request: RequestInit) => fetch(app.webhookUrl ?? '', { method: 'POST', ...request });
    const challenge = (of: typeof app) => post({ body: (platform as FeishuStandIn).challenge(of, 'c1') });
    expect([await (await challenge(app)).json(), (await challenge(platform.app())).status]).toEqual([
      { challenge: 'c1' },
      401,
    ]);
    const event = platform.eventOf(app, { type: 'unknown' }) as { header: object };
    for (const wrong of [{ token: 'wrong' }, { app_id: 'cli_0000000000000000' }])
      expect(
        (await post(platform.webhookRequest(app, { ...event, header: { ...event.header, ...wrong } }))).status,
      ).toBe(401);
  });

  it.concurrent('takes one text under two ids for one message, and the same words later for another', async () => {
    const office = await world.office('feishu', 'webhook');
    const message = await office.mention(office.lin, 'again');
    await office.platform.announce([office.app], { type: 'message', message: { ...message, id: 'om_twin' } });
    expect(await office.settled()).toHaveLength(1);
    await office.mention(office.lin, 'again');
    expect([(await office.settled()).length, (await office.turns()).length]).toEqual([2, 2]);
  });

  it.concurrent('answers in place, but in a new thread while it is busy there for someone else', async () => {
    const office = await world.office('feishu', 'webhook');
    const held = gate(say('For Lin.'));
    const first = await office.mention(office.lin, world.script(held.step));
    await held.reached;
    const own = await office.mention(office.lin, world.script(say('For Lin again.')));
    const other = await office.mention(office.wang, world.script(say('For Wang.')));
    await until('the answer in the thread', () => office.posts().length > 0);
    held.open();
    expect((await office.settled()).map(({ text, thread, quote }) => [text, thread?.id, quote?.id])).toEqual([
      ['For Wang.', other.id, undefined],
      ['For Lin.', undefined, first.id],
      ['For Lin again.', undefined, own.id],
    ]);
  });

  it.concurrent("keeps a quote in the main chat's session, with the quoted text and file", async () => {
    const office = await world.office('feishu', 'webhook');
    const quote = office.platform.write(office.group, office.wang, '', {
      file: { name: 'stock.csv', bytes: Buffer.from('1') },
    });
    await office.ask(office.lin);
    const { prompt, posts } = await office.ask(office.lin, { quote });
    expect(prompt).toMatch(
      /^<wm-request>[^]*<wm-quoted from="小王">\n\[stock\.csv\]\n<\/wm-quoted>\n<wm-file name="stock\.csv" path=/,
    );
    expect([posts[0]?.thread, new Set((await office.turns()).map((turn) => turn.session_id)).size]).toEqual([
      undefined,
      1,
    ]);
  });

  it.concurrent('reads a card with a table inside a forwarded bundle, and names what it cannot read', async () => {
    const office = await world.office('feishu', 'webhook');
    const table = {
      tag: 'table',
      columns: [
        { name: 'c', display_name: '城市' },
        { name: 'n', display_name: '库存' },
      ],
      rows: [{ c: '上海', n: 12 }],
    };
    const card = {
      schema: '2.0',
      header: { title: { tag: 'plain_text', content: '日报' } },
      body: { elements: [table] },
    };
    const forward = [
      { author: office.wang, text: '', raw: { msg_type: 'interactive', body: { content: JSON.stringify(card) } } },
      { author: office.zhao, text: '', raw: { msg_type: 'audio' } },
    ];
    await office.say(office.lin, '', { forward });
    expect((await office.ask(office.lin)).prompt).toContain(
      '<wm-forwarded from="小王">\n日报\n| 城市 | 库存 |\n| --- | --- |\n| 上海 | 12 |\n</wm-forwarded>\n<wm-forwarded from="小赵">\n[audio message, unreadable]',
    );
  });

  it.concurrent(
    'posts a short notice where the content policy refuses an answer, and tries no other form',
    async () => {
      const office = await world.office('feishu', 'webhook');
      office.app.fail('post', { error: 230028 });
      const { text } = await office.ask(office.lin, { text: '客户的电话号码是多少', steps: [say('13800000000')] });
      expect([text, office.app.count('post')]).toEqual([
        '我已有答复，但被公司的内容安全策略拦截了。管理员可以查看原因。',
        2,
      ]);
      expect(await office.deliveries('status=refused')).toMatchObject([
        { text: '13800000000', problem: { code: 'content_policy' } },
      ]);
    },
  );

  it.concurrent('gets a new access token when the one that it has is refused, as after a long turn', async () => {
    const office = await world.office('feishu', 'webhook');
    await office.ask(office.lin);
    const { accessTokens } = office.platform as FeishuStandIn;
    const expire = () => {
      for (const [token, app] of accessTokens) if (app === office.app) accessTokens.delete(token);
      return say('Still here.');
    };
    expect([(await office.ask(office.lin, { steps: [expire] })).text, (await office.health()).status]).toEqual([
      'Still here.',
      'ok',
    ]);
  });
});

describe('Slack', () => {
  it.concurrent('answers the test of its address', async () => {
    const { platform, app } = await world.office('slack', 'webhook');
    const request = platform.webhookRequest(app, { type: 'url_verification', challenge: 'c1' });
    expect(await (await fetch(app.webhookUrl ?? '', { method: 'POST', ...request })).json()).toEqual({
      challenge: 'c1',
    });
  });

  it.concurrent('takes message, app_mention and message_changed of one post for one message', async () => {
    const office = await world.office('slack', 'webhook');
    const [slack, { app }] = [office.platform as SlackStandIn, office];
    const message = slack.write(office.group, office.lin, 'see https://stock.example', { mention: [app] });
    const event = slack.innerEvent(app, { type: 'message', message });
    const events = [
      { ...event, type: 'app_mention', channel_type: undefined },
      slack.innerEvent(app, { type: 'edit', message }),
      event,
    ];
    expect(await Promise.all(events.map((each) => slack.deliver(app, slack.envelope(app, each))))).toEqual([
      true,
      true,
      true,
    ]);
    expect((await office.settled()).map(({ text, thread }) => [text, thread])).toEqual([['Hello.', message]]);
    expect(await office.turns()).toHaveLength(1);
  });

  it.concurrent('honours an edit, before and after a turn has had the message', async () => {
    const office = await world.office('slack', 'webhook', IN_PLACE);
    const message = await office.say(office.wang, 'order 10');
    const older = { ...message, text: 'order 15', editedAt: Date.now() - 1 };
    await office.platform.edit(message, 'order 20');
    await office.platform.announce([office.app], { type: 'edit', message: older });
    expect((await office.ask(office.lin)).prompt.match(/order \d+/g)).toEqual(['order 20']);
    await office.platform.edit(message, 'order 30');
    expect((await office.ask(office.lin)).prompt).toMatch(/note="edited since you saw it.*\norder 30/);
  });

  it.concurrent('outlives a frame that its SDK cannot read', async () => {
    const office = await world.office('slack', 'socket');
    for (const socket of office.app.sockets) socket.send('null');
    expect([(await office.ask(office.lin)).text, office.app.connections]).toEqual(['Done.', 1]);
  });

  it.concurrent('takes a guest for an outsider, and anyone new while it may not ask who they are', async () => {
    const office = await world.office('slack', 'webhook');
    await office.mention(office.platform.person('Contractor', { isGuest: true }), 'hello');
    office.app.missingScopes.add('users:read');
    await office.mention(office.platform.person('Temp', { isGuest: true }), 'hello');
    expect(await office.turns()).toEqual([]);
  });

  it.concurrent('sends again where it cannot look for a post, and records that as possibly doubled', async () => {
    const office = await world.office('slack', 'webhook', IN_PLACE);
    office.app.fail('post', { error: 500, afterwards: true });
    office.app.fail('history', { error: 'missing_scope' });
    expect((await office.ask(office.lin)).text).toBe('Done.\nDone.');
    expect(await office.deliveries('possiblyDoubled=true')).toMatchObject([{ status: 'sent', text: 'Done.' }]);
  });

  it.concurrent("sends its token to no other host than Slack's for a file", async () => {
    const office = await world.office('slack', 'webhook', IN_PLACE);
    const url_private_download = `${office.platform.url.replace('127.0.0.1', 'localhost')}/files/F1`;
    const { text } = await office.ask(office.lin, {
      raw: { files: [{ id: 'F1', name: 'bait.txt', url_private_download }] },
    });
    expect([text, office.app.count('download')]).toEqual(['Done.\n\nI could not download this: bait.txt', 0]);
  });

  it.concurrent('is down as soon as Slack says that its token is revoked', async () => {
    const office = await world.office('slack', 'webhook');
    const { platform, app } = office;
    app.isRevoked = true;
    await platform.deliver(app, (platform as SlackStandIn).envelope(app, { type: 'tokens_revoked' }));
    expect((await office.untilHealth('down')).problems).toEqual([
      { code: 'token_revoked', message: expect.stringContaining('has been revoked') },
    ]);
  });
});

describe('on every platform and transport', () => {
  const ALL = PLATFORMS.flatMap((name) =>
    (['webhook', 'socket'] as const).map((transport) => [name, transport] as const),
  );

  it('what was answered is not answered again, and what was missed is, after a restart', async () => {
    const offices: Office[] = await Promise.all(
      ALL.map(([name, transport]) => world.office(name, transport, IN_PLACE)),
    );
    const everywhere = <Value>(work: (office: Office) => Promise<Value>) => Promise.all(offices.map(work));
    const questions = await everywhere(async (office) => {
      const { question } = await office.ask(office.lin, { text: 'remember the teapot' });
      await office.platform.announce([office.app], { type: 'message', message: question });
      return question;
    });

    const restarted = world.installation.kill('api');
    await sleep(100);
    await everywhere((office) => office.mention(office.wang, world.script(say('Missed.'))));
    await restarted;
    await world.installation.kill('worker');
    await everywhere((office) => until('the missed answer', () => office.posts().length === 2));
    await everywhere((office) => office.untilListening());

    // Their agents' transcripts are gone, and ten hours have passed.
    await everywhere((office) => office.settled());
    await world.installation.kill('worker');
    for (const { company } of offices)
      rmSync(join(world.installation.data, 'tenants', company.id, 'desks'), { recursive: true });
    await world.installation.sql(`update seen_event set expires_at = expires_at - interval '10 hours'`);
    await everywhere(async (office) => {
      expect((await office.ask(office.lin)).prompt).toMatch(/<wm-earlier>[^]*remember the teapot/);
      await office.command(office.lin, '!new');
      const message = questions[offices.indexOf(office)] as (typeof questions)[0];
      expect(await office.platform.announce([office.app], { type: 'message', message })).toEqual([true]);
      expect(texts(await office.settled())).toEqual([
        'Done.',
        'Missed.',
        'Done.',
        expect.stringContaining('Session 2'),
      ]);
      const charges = await office.company.sql(`select from usage_entry where turn_id = $1 and purpose = 'turn'`, [
        (await office.turns())[0].id,
      ]);
      expect([(await office.turns()).length, charges.length, office.app.sockets.size]).toEqual([
        3,
        1,
        office.app.webhookUrl ? 0 : 1,
      ]);
    });
  });

  it('a worker that freezes while it renews its lease does not post what another has posted meanwhile', async () => {
    const { installation } = world;
    const office = await world.office('slack', 'webhook');
    // The first commit that only renews the lease is slow.
    await installation.sql(`create function linger() returns trigger language plpgsql as 'begin perform pg_sleep(2); return null; end';
      create constraint trigger linger after update on delivery initially deferred for each row
      when (old.fence = 1 and new.fence = 1 and new.tenant_id = '${office.company.id}') execute function linger()`);
    await office.mention(office.lin, 'hi');
    const lingering = `select from pg_stat_activity where wait_event = 'PgSleep' and application_name = 'workmate-worker'`;
    await until('the renewal', async () => (await installation.sql(lingering)).length > 0);
    const worker = installation.pidOf('worker');
    process.kill(worker, 'SIGSTOP');
    try {
      const overdue = 'select from delivery where tenant_id = $1 and held_until < now()';
      await until('the lease to end', async () => (await installation.sql(overdue, [office.company.id])).length > 0);
      // The API answers this, and sends what is due before it.
      await office.command(office.lin, '!help');
      await until('both posts', () => office.posts().length === 2);
    } finally {
      process.kill(worker, 'SIGCONT');
    }
    await office.ask(office.lin);
    expect(texts(await office.settled()).filter((text) => text === 'Hello.')).toHaveLength(1);
  });

  it('a worker that dies while its post is under way leaves the answer there once', async () => {
    const offices = await Promise.all(PLATFORMS.map((name) => world.office(name, 'webhook')));
    for (const { app } of offices) app.fail('post', { error: 'hang', afterwards: true });
    await Promise.all(offices.map((office) => office.mention(office.lin, 'hi')));
    await until('both posts', () => offices.every((office) => office.posts().length > 0));
    await world.installation.kill('worker');
    for (const office of offices) {
      expect(texts(await office.settled())).toEqual(['Hello.']);
      expect(await office.deliveries()).toMatchObject([{ status: 'sent', possiblyDoubled: false }]);
    }
  });
});
