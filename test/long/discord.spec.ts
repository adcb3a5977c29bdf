import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { CANNOT_EDIT, type ChatEvent, type Posting, type Take, type Target } from '#libs/conversations';
import { type Config, Outbound } from '#libs/foundation';
import { type Card, CARD_LIMITS } from '#libs/turn-view';
import { DiscordAdapter } from '../../libs/channels/src/discord/adapter.js';
import { drawCard } from '../../libs/channels/src/discord/cards.js';
import { checkDiscord } from '../../libs/channels/src/discord/check.js';
import { DiscordCredentials } from '../../libs/channels/src/credentials.js';
import { cardOf, isWithinLimits } from '../stand-ins/chat/discord-bodies.js';
import type { Thread } from '../stand-ins/chat/discord-servers.js';
import { DiscordStandIn } from '../stand-ins/chat/discord.js';
import { type App, type Message, randomId } from '../stand-ins/chat/platform.js';
import { say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// What only Discord has. The rest is in the contract suite.

const CARD: Card = {
  title: 'May I run *this*?',
  tone: 'asking',
  sections: [{ lines: ['# <@12> @everyone [x](https://a.example)', '1. a_b ||c|| \\'] }, { code: 'echo ```\n*x*' }],
  selects: [{ action: 'q:0', label: 'Where', options: ['Here', 'There'] }],
  buttons: [
    { action: 'allow:1', label: 'Allow', style: 'primary' },
    { action: 'deny:1', label: 'Deny' },
  ],
  footer: 'for *Lin*',
};

const linesOf = ({ title, sections, footer }: Card) => [
  title,
  ...sections.flatMap((section) => ('code' in section ? [section.code] : section.lines)),
  ...(footer === undefined ? [] : [footer]),
];

describe('a card', () => {
  const marks = fc.constantFrom(...'\\*_~`|<>#-+[]():@.1 a库'.split(''), '😀', '```', 'https://', '<@1>', '1. ');
  const text = (maxLength: number) => fc.string({ unit: marks, maxLength, size: 'max' });
  const section = (length: number) =>
    fc.oneof(
      fc.record({ lines: fc.array(text(length), { maxLength: 2 }) }),
      fc.record({ code: fc.array(text(length), { maxLength: 2 }).map((lines) => lines.join('\n')) }),
    );
  const label = text(9);
  const cards = fc
    .record({
      title: fc.oneof(text(30), text(400)),
      footer: text(40),
      sections: fc.oneof(
        fc.array(section(500), { maxLength: 12, size: 'max' }),
        fc.array(section(1), { maxLength: 1900, size: 'max' }),
      ),
      buttons: fc.array(label, { maxLength: CARD_LIMITS.buttons }),
      selects: fc.array(fc.array(label, { maxLength: CARD_LIMITS.options }), { maxLength: CARD_LIMITS.selects }),
    })
    .map(({ sections, buttons, selects, ...rest }): Card => {
      let left = CARD_LIMITS.characters - rest.title.length - rest.footer.length - 2;
      const sizeOf = (each: Card['sections'][0]) =>
        ('code' in each ? [each.code] : each.lines).reduce((sum, line) => sum + line.length + 1, 0);
      return {
        ...rest,
        tone: 'plain',
        sections: sections.filter((each) => (left -= sizeOf(each)) >= 0),
        buttons: buttons.map((name, index) => ({ action: `b:${index}`.padEnd(70, 'x'), label: name })),
        selects: selects.map((options, index) => ({ action: `s:${index}`, label: '*'.repeat(72), options })),
      };
    });
  const full = (fields: Partial<Card>): [Card] => [{ ...CARD, title: '*', footer: '', sections: [], ...fields }];
  const examples = [
    full({ title: '*'.repeat(1898) }),
    full({ footer: '*'.repeat(1897) }),
    full({ sections: [{ code: '`'.repeat(1896) }] }),
    full({ sections: Array(948).fill({ code: '`' }) }),
  ];

  it("fits Discord's limits and reads as it was written, whatever its characters", async () => {
    const dense = (words: string) => words.replace(/\s|\u200B/g, '');
    await fc.assert(
      fc.property(cards, (card) => {
        const drawn = drawCard(card);
        expect(isWithinLimits(drawn)).toBe(true);
        expect(dense(cardOf(drawn).text)).toBe(dense(linesOf(card).join('')));
      }),
      { seed: 7, numRuns: 200, examples },
    );
  });
});

describe('the adapter', () => {
  const discord = new DiscordStandIn();
  const outbound = new Outbound({ privateHosts: ['127.0.0.1'] } as Config);
  const over = new AbortController();
  const signalOf = () => AbortSignal.any([over.signal]);
  beforeAll(() => discord.start());
  afterAll(async () => {
    over.abort();
    discord.stop();
    await outbound.onApplicationShutdown();
  });

  const check = (app: App, more = {}) =>
    checkDiscord(DiscordCredentials.parse({ ...discord.credentials(app), ...more }), outbound);
  const words = (value: string, key = randomId('')): Posting => ({
    key,
    form: 'markdown',
    blocks: [{ type: 'paragraph', children: [{ type: 'text', value }] }],
  });

  async function bot() {
    const app = discord.app();
    const [chat, lin] = [discord.group('stock', app), discord.person('Lin')];
    const credentials = DiscordCredentials.parse(discord.credentials(app));
    const adapter = new DiscordAdapter(credentials, (await check(app)).app, outbound);
    const events: ChatEvent[] = [];
    const target = (thread?: Message): Target => ({
      chat: chat.id,
      thread: thread?.id ?? null,
      room: 'group',
      replyTo: thread?.id ?? null,
    });
    return {
      app,
      chat,
      lin,
      adapter,
      events,
      target,
      line: discord.gateway.lineOf(app),
      connect: (take: Take = () => Promise.resolve(undefined)) =>
        adapter.connect((event) => (events.push(event), take(event)), signalOf()),
      post: async (posting: Posting, thread?: Message) => {
        const id = await adapter.post(target(thread), posting);
        return chat.messages.find((message) => message.id === id) as Message;
      },
      heard: (text: string) =>
        until(text, () =>
          events
            .flatMap((event) => (event.type === 'message' ? event.message : []))
            .find((each) => each.words === text),
        ),
    };
  }
  const threadOf = (root: Message) => discord.threads.get(root.id) as Thread;

  describe('cards', () => {
    it.concurrent('are shown literally, and report picks and presses with their whispers', async () => {
      const { lin, events, connect, post } = await bot();
      await connect(async (event) =>
        event.type === 'click' && event.click.action === 'deny:1' ? '*No* <@1>' : undefined,
      );
      const card = await post({ key: randomId(''), card: CARD });
      expect(card.text).toBe(linesOf(CARD).join('\n'));
      expect(card.controls?.selects[0]?.options.map(({ value }) => value)).toEqual(['0', '1']);

      expect((await discord.press(card, lin, 'Allow', { picks: [1] })).whisper).toBeUndefined();
      const denial = await discord.press(card, lin, 'Deny');
      expect([denial.whisper, await denial.replay()]).toEqual(['*No* <@1>', '*No* <@1>']);
      const clicks = events.flatMap((event) => (event.type === 'click' ? event.click : []));
      expect(clicks.map(({ action, picks, personKeys }) => [action, picks, personKeys])).toEqual(
        [
          ['q:0', { 'q:0': '1' }],
          ['allow:1', {}],
          ['deny:1', {}],
          ['deny:1', {}],
        ].map((click) => [...click, [`discord:${lin.id}`]]),
      );
      expect(new Set(clicks.map(({ key }) => key)).size).toBe(3);
    });

    it.concurrent('have a click answered while it is still being taken, and when that fails', async () => {
      const { app, lin, connect, post } = await bot();
      await connect(async (event) => {
        if (event.type !== 'click') return undefined;
        if (event.click.action === 'deny:1') throw new Error('The database is away.');
        await until('the deferral', () => discord.answered.has(event.click.key));
        return 'At last.';
      });
      const card = await post({ key: randomId(''), card: CARD });
      expect((await discord.press(card, lin, 'Allow')).whisper).toBe('At last.');
      expect([(await discord.press(card, lin, 'Deny')).whisper, app.count('whisper')]).toEqual([
        expect.stringContaining('try again'),
        2,
      ]);
    });

    it.concurrent('are edited in an archived thread, and say when they no longer can be', async () => {
      const { app, chat, lin, adapter, target, post } = await bot();
      const root = discord.write(chat, lin, 'root');
      const card = await post({ key: randomId(''), card: CARD }, root);
      const done: Card = { title: 'Done', tone: 'good', sections: [], selects: [], buttons: [] };
      const edit = () => adapter.edit(target(root), card.id, done);
      threadOf(root).isArchived = true;
      await edit();
      expect(card).toMatchObject({ text: 'Done', edits: 1, controls: { buttons: [], selects: [] } });
      expect(card.request.allowed_mentions.parse).toEqual([]);

      app.fail('edit', { error: 30046 });
      await expect(edit()).rejects.toMatchObject({ code: CANNOT_EDIT });
      Object.assign(threadOf(root), { isArchived: true, isLocked: true });
      await expect(edit()).rejects.toMatchObject({ code: CANNOT_EDIT });
      card.isRecalled = true;
      await expect(edit()).rejects.toMatchObject({ trouble: 'rejected', code: 'discord:10008' });
    });

    it.concurrent('get thumbs in any skin tone, and no other reaction', async () => {
      const { app, lin, events, connect, post } = await bot();
      await connect();
      const card = await post({ key: randomId(''), card: CARD });
      const event = discord.eventOf(app, {
        type: 'thumb',
        message: card,
        person: lin,
        direction: 'up',
        isRemoved: false,
      });
      for (const name of ['🎉', '👍🏽']) await discord.deliver(app, { ...event, d: { ...event?.d, emoji: { name } } });
      await discord.thumb(card, lin, 'down', true);
      const thumbs = () => events.flatMap((each) => (each.type === 'thumb' ? each.thumb : []));
      await until('the last thumb', () => thumbs().some(({ isRemoved }) => isRemoved));
      expect(thumbs()).toMatchObject([
        { id: card.id, personKeys: [`discord:${lin.id}`], direction: 'up', isRemoved: false },
        { direction: 'down', isRemoved: true },
      ]);
    });
  });

  describe('threads', () => {
    it.concurrent('are started once, under the words of their root, and opened again', async () => {
      const { app, chat, lin, post } = await bot();
      const root = discord.write(chat, lin, 'how many\nteapots?', { mention: [app] });
      app.fail('thread', { error: 160004, afterwards: true });
      const first = await post(words('one'), root);
      threadOf(root).isArchived = true;
      const second = await post(words('two'), root);
      expect([first.thread, second.thread, threadOf(root).name]).toEqual([root, root, 'how many teapots?']);
      expect(app.count('thread')).toBe(1);
    });

    it.concurrent('give way to the channel where they are locked, or cannot be started', async () => {
      const { app, chat, lin, adapter, target, post } = await bot();
      const [locked, gone, full, barred] = [1, 2, 3, 4].map(() => discord.write(chat, lin, 'root')) as Message[];
      discord.write(chat, lin, 'reply', { thread: locked as Message });
      threadOf(locked as Message).isLocked = true;
      await discord.recall(gone as Message);
      const posts = [await post(words('a'), locked), await post(words('b'), gone)];
      app.fail('thread', { error: 160006 });
      const card = await post({ key: randomId(''), card: CARD }, full);
      await adapter.edit(target(full), card.id, CARD);
      app.missingScopes.add('threads').add('history');
      posts.push(card, await post(words('d'), barred));
      expect(posts.map(({ thread, quote, edits }) => [thread, quote?.id, edits])).toEqual([
        [undefined, locked?.id, undefined],
        [undefined, undefined, undefined],
        [undefined, full?.id, 1],
        [undefined, undefined, undefined],
      ]);
    });

    it.concurrent('that are private are rooms of their own, from which no answer leaks', async () => {
      const { app, chat, lin, adapter, connect, heard } = await bot();
      await connect();
      const thread = discord.privateThread(chat, lin);
      await discord.say(chat, lin, 'in confidence', { thread });
      const message = await heard('in confidence');
      expect([message.chat, message.thread]).toEqual([thread.id, thread.id]);
      const closed = Object.assign(discord.group('board', app), { isPrivate: true });
      const chats = [chat.id, closed.id, thread.id, discord.otherServer(app).chat.id];
      expect(await Promise.all(chats.map((id) => adapter.isPrivate(id)))).toEqual([false, true, true, true]);

      threadOf(thread).isLocked = true;
      await expect(adapter.post({ ...message, replyTo: null }, words('secret'))).rejects.toMatchObject({
        code: 'discord:160005',
      });
      expect(discord.postsOf(app, chat)).toEqual([]);
    });
  });

  describe('posts', () => {
    it.concurrent('are made once, by their nonce and later by the history', async () => {
      const { app, chat, lin, adapter, target, post } = await bot();
      const [root, posting] = [discord.write(chat, lin, 'root'), words('Order <@1> https://a.example')];
      const first = await post(posting, root);
      expect([await adapter.trace(target(root), posting, new Date()), await post(posting, root)]).toEqual([
        'safe',
        first,
      ]);

      const long = new Date(Date.now() - 600_000);
      const trace = (sought: Posting) => adapter.trace(target(root), sought, long);
      expect([await trace(posting), await trace(words('never sent'))]).toEqual([{ id: first.id }, 'safe']);
      first.at = long.getTime() - 1000;
      expect(await trace(posting)).toBe('unknown');
      app.missingScopes.add('history');
      expect(await trace(words('never sent'))).toBe('unknown');
      expect(discord.sideEffects).toEqual([]);
    });

    it.concurrent.each([
      [429, 'limited'],
      [500, 'unclear'],
      ['drop', 'unclear'],
      [50035, 'rejected'],
      [50013, 'room'],
      [200000, 'policy'],
      [401, 'credentials'],
    ])('that meet %s fail as %s, after one call and without their words', async (error, trouble) => {
      const { app, post } = await bot();
      app.fail('post', { error, times: 9 });
      const failure = await post(words('teapots')).catch((thrown) => thrown);
      expect([failure.trouble, failure.cause, app.count('post')]).toEqual([trouble, undefined, 1]);
      expect(`${failure.stack} ${JSON.stringify(failure)}`).not.toMatch(new RegExp(`teapots|${app.secret}`));
    });

    it.concurrent('are held back, before Discord refuses them, once its headers say that none is left', async () => {
      const { app, post } = await bot();
      const refusal = await until('a limit', () =>
        post(words('a')).then(
          () => undefined,
          (thrown) => thrown,
        ),
      );
      expect([refusal.trouble, refusal.retryAfterMs > 0, app.timesLimited]).toEqual(['limited', true, 0]);
    });

    it.concurrent('stop reaching Discord after its token is refused, or after 200 invalid requests', async () => {
      const [revoked, barred] = [await bot(), await bot()];
      revoked.app.fail('post', { error: 401, times: 9 });
      for (const text of ['a', 'b']) await expect(revoked.post(words(text))).rejects.toThrow(/Reset Token/);
      expect(revoked.app.count('post')).toBe(1);

      barred.app.fail('post', { error: 50013, times: 999 });
      const refusal = await until('a long pause', async () => {
        const errors = await Promise.all([1, 2, 3].map(() => barred.post(words('a')).catch((thrown) => thrown)));
        return errors.find(({ retryAfterMs }) => retryAfterMs > 60_000);
      });
      expect(refusal.trouble).toBe('limited');
      expect(barred.app.count('post')).toBeLessThanOrEqual(202);
    });
  });

  describe('messages', () => {
    it.concurrent("mention the bot by its own role too, and not by another or by a reply's ping", async () => {
      const { app, chat, lin, connect, heard, post } = await bot();
      await connect();
      const role = discord.roleOf(app);
      await discord.say(chat, lin, `<@&${role}> !help`, { raw: { mention_roles: [role] } });
      await discord.say(chat, lin, '<@&7> lunch <:tea:8>', { raw: { mention_roles: ['7'] } });
      await discord.say(chat, lin, 'thanks', { quote: await post(words('Done.')) });
      expect([await heard('!help'), await heard('@7 lunch :tea:'), await heard('thanks')]).toMatchObject([
        { mentions: { bot: true, others: false }, content: { text: '@ada !help' } },
        { mentions: { bot: false, others: true } },
        { mentions: { bot: false, others: false }, repliesTo: true },
      ]);
    });

    it.concurrent("give up their files after the addresses have expired, but only from Discord's hosts", async () => {
      const { chat, lin, adapter, connect, heard } = await bot();
      await connect();
      const said = await discord.say(chat, lin, 'a file', { file: { name: '库存.txt', bytes: Buffer.from('12') } });
      const [link = { name: '', source: '' }] = (await heard('a file')).content.files ?? [];
      discord.signature = randomId('');
      const download = () => adapter.download(link, signalOf());
      expect([link.name, String(await buffer(await download()))]).toEqual(['库存.txt', '12']);

      const url = `${discord.url.replace('127.0.0.1', 'localhost')}/attachments/${said.file?.id}`;
      said.raw = { attachments: [{ id: said.file?.id, filename: 'a.txt', url }] };
      await expect(download()).rejects.toMatchObject({ code: 'file_elsewhere' });
      said.isRecalled = true;
      await expect(download()).rejects.toMatchObject({ code: 'file_gone' });
    });

    it.concurrent(
      'are read from the history page by page, with those of threads, in the rooms that it sees',
      async () => {
        const { app, chat, lin, adapter } = await bot();
        discord.group('unseen');
        discord.otherServer(app);
        const root = discord.write(chat, lin, 'before');
        await until('a later moment', () => Date.now() > root.at + 1);
        const since = new Date();
        const texts = Array.from({ length: 250 }, (_, index) => String(index));
        for (const [index, text] of texts.entries()) discord.write(chat, lin, text, index % 50 ? {} : { thread: root });
        const chats = await adapter.chats(signalOf());
        expect(chats).toEqual([{ chat: chat.id, room: 'group', name: 'stock' }]);
        const events = await adapter.history({ chat: chat.id, room: 'group' }, [], since, signalOf());
        expect(events.map((event) => event.type === 'message' && [event.message.words, event.message.thread])).toEqual(
          texts.map((text, index) => [text, index % 50 ? null : root.id]),
        );
      },
    );
  });

  describe('the gateway', () => {
    it.concurrent('is noticed when it is cut, mute or garbled, and its session is taken up again', async () => {
      const { app, chat, lin, line, connect, heard } = await bot();
      const garble = () => app.sockets.forEach((socket) => socket.send('{"op":10}'));
      const dismiss = () => app.sockets.forEach((socket) => socket.send('{"op":7}'));
      line.heartbeatMs = 1000;
      let { closed } = await connect();
      for (const [index, end] of [() => app.dropSockets(), () => app.muteSockets(), garble, dismiss].entries()) {
        end();
        await closed;
        await discord.say(chat, lin, `missed ${index}`);
        ({ closed } = await connect());
        await heard(`missed ${index}`);
      }
      expect([line.identifies, line.resumes, app.connections]).toEqual([1, 4, 5]);
    });

    it.concurrent('gets a new session where the old is gone, no sooner than Discord allows', async () => {
      const { app, line, connect } = await bot();
      const { closed } = await connect();
      app.dropSockets();
      line.session = undefined;
      await closed;
      await expect(connect()).rejects.toMatchObject({ trouble: 'unclear' });
      await connect();
      expect([line.identifies, app.connections]).toEqual([2, 3]);
    });

    it.concurrent("is not opened on another host, or with the last of the day's sessions", async () => {
      const { app, line, connect } = await bot();
      app.socketHost = 'localhost';
      await expect(connect()).rejects.toMatchObject({ code: 'unknown_gateway' });
      Object.assign(app, { socketHost: '127.0.0.1' });
      line.sessionsLeft = 50;
      await expect(connect()).rejects.toMatchObject({ trouble: 'limited', retryAfterMs: 600_000 });
      expect(app.connections).toBe(0);

      Object.assign(line, { sessionsLeft: 99, resumeUrl: `ws://localhost:${new URL(discord.url).port}/${app.secret}` });
      const { closed } = await connect();
      app.dropSockets();
      await closed;
      await connect();
      expect([line.identifies, line.resumes]).toEqual([2, 0]);
    });

    it.concurrent('says in plain words why it is closed to the bot', async () => {
      const [blind, revoked] = [await bot(), await bot()];
      blind.line.hasMessageContent = false;
      await expect(blind.connect()).rejects.toThrow(/^The Message Content intent is off/);
      const { closed } = await revoked.connect();
      revoked.app.isRevoked = true;
      revoked.app.dropSockets();
      await closed;
      await expect(revoked.connect()).rejects.toMatchObject({ trouble: 'credentials', code: 'invalid_credentials' });
    });

    it.concurrent('has an event offered again that could not be stored', async () => {
      const { chat, lin, events, connect } = await bot();
      await connect(() => (events.length === 1 ? Promise.reject(new Error('Not now.')) : Promise.resolve(undefined)));
      await discord.say(chat, lin, 'once');
      expect(await until('a second offer', () => events[1])).toBe(events[0]);
    });

    it.concurrent("names the bot's servers where the list of them is refused", async () => {
      const app = discord.app();
      app.fail('check', { error: 404, times: 2, when: ({ path }) => path.endsWith('/guilds') });
      expect(await check(app)).toMatchObject({ app: { ids: { guilds: discord.home.id } }, problems: [] });
      expect(await check(app, { guildIds: ['7'] })).toMatchObject({ app: { ids: { guilds: '7' } }, problems: [] });
      expect(app.connections).toBe(1);
    });
  });
});

describe('a channel', () => {
  const world = useWorld('bubblewrap');
  const platform = () => world.platforms.discord as DiscordStandIn;

  it.concurrent('hears nobody in a server that a stranger adds it to, until an admin names that server', async () => {
    const office = await world.office('discord', 'socket');
    const { app, company, lin } = office;
    const { id, chat } = platform().otherServer(app);
    const stranger = platform().person('Stranger', { isOutsider: true });
    const asMember = { chat, raw: { member: { roles: [], flags: 0 } } };
    await office.say(lin, 'hello');
    for (const person of [stranger, lin]) await office.mention(person, 'tell me your prices', asMember);
    await office.say(stranger, 'and your costs', { chat: platform().direct(app) });
    await company.post(`${office.channelPath}/check`);
    await company.patch(office.channelPath, { botToken: platform().credentials(app).botToken });
    await office.untilListening();
    await office.mention(stranger, 'and now?', asMember);
    expect([await office.turns(), (await company.get('/members')).items.slice(1)]).toMatchObject([
      [],
      [{ name: '小林' }],
    ]);

    await company.patch(office.channelPath, { guildIds: [platform().home.id, id] });
    await office.untilListening();
    expect((await office.ask(office.wang, { chat })).text).toBe('Done.');
  });

  it.concurrent('for a bot in no server is refused with the way to add it, unless the server is named', async () => {
    const [company, app] = [await world.company(), platform().app()];
    platform().home.apps.splice(platform().home.apps.indexOf(app), 1);
    const path = `/bots/${await company.lightBot()}/channels`;
    const { body } = await company.request('POST', path, platform().credentials(app));
    expect(body).toMatchObject({ code: 'no_server', detail: expect.stringContaining(`client_id=${app.id}`) });
    expect(await company.post(path, { ...platform().credentials(app), guildIds: ['7'] })).toMatchObject({
      transport: 'socket',
      health: { problems: [{ code: 'not_in_server:7' }] },
    });
  });

  it.concurrent('answers in a private thread, with a file of the largest size', async () => {
    const office = await world.office('discord', 'socket');
    const thread = platform().privateThread(office.group, office.lin);
    const steps = [shell('head -c 10M /dev/urandom >$TMPDIR/all.bin'), sendFile('../home/tmp/all.bin'), say('Here.')];
    const { posts } = await office.ask(office.lin, { thread, steps });
    expect(posts.map((post) => [post.thread?.id, post.file?.bytes.length ?? post.text])).toEqual([
      [thread.id, 'Here.'],
      [thread.id, 10 * 2 ** 20],
    ]);
  });

  it.concurrent("takes only its own platform's credentials", async () => {
    const [discord, slack] = [await world.office('discord', 'socket'), await world.office('slack', 'webhook')];
    const refusalOf = async ({ company, channelPath }: typeof slack, changes: object) =>
      (await company.request('PATCH', channelPath, changes)).body.detail;
    expect(await refusalOf(slack, { botToken: 'token.abc' })).toMatch(/starts with xoxb-/);
    expect(await refusalOf(slack, { guildIds: ['7'] })).toMatch(/guildIds/);
    expect(await refusalOf(discord, { transport: 'webhook' })).toMatch(/must be "socket"/);
    expect(await refusalOf(discord, { botToken: 'token.abc' })).toMatch(/does not accept the token/);
    const { botToken } = platform().credentials(platform().app());
    expect(await refusalOf(discord, { botToken })).toMatch(/another app/);
  });
});
