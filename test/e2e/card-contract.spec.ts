import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import * as fc from 'fast-check';
import { ChannelsModule } from '#libs/channels';
import { CANNOT_EDIT, type ChatEvent, Platforms, type Take } from '#libs/conversations';
import { type Config, Outbound } from '#libs/foundation';
import { Tickets } from '#libs/tenancy';
import { type Card, CARD_LIMITS, type Section } from '#libs/turn-view';
import { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { type ChatPlatform, type Message, randomId, type Transport } from '../stand-ins/chat/platform.js';
import { SlackStandIn } from '../stand-ins/chat/slack.js';

const PLATFORMS = [
  {
    name: 'slack',
    standIn: (): ChatPlatform => new SlackStandIn(),
    transports: ['webhook', 'socket'] as Transport[],
    uneditable: ['edit_window_closed', 'cant_update_message'],
    editsPerMinute: 50,
    thumbScope: 'reactions:read',
    emoji: { plain: '"+1"', toned: '"+1::skin-tone-4"', other: '"eyes"' },
    failed: /did not go through/,
    picksAreClicks: true,
    shortensOptionsAtBytes: Infinity,
  },
  {
    name: 'feishu',
    standIn: (): ChatPlatform => new FeishuStandIn(),
    transports: ['webhook', 'socket'] as Transport[],
    uneditable: [230031, 230072, 230075],
    editsPerMinute: 300,
    thumbScope: 'im:message.reactions:read',
    emoji: { plain: '"THUMBSUP"', toned: '"MediumDarkThumbsup"', other: '"OnIt"' },
    failed: /未成功/,
    picksAreClicks: false,
    shortensOptionsAtBytes: 28_000,
  },
];

const HOSTILE = '```*a* <at id=all></at> <!channel> <@U1> &lt; [x](http://a.test) :ok: "\\n"';
const BARE: Card = { title: 'Done', tone: 'good', sections: [], selects: [], buttons: [] };
const APPROVAL: Card = {
  title: 'Run <!channel> <at id=all></at>?',
  tone: 'asking',
  sections: [{ lines: ['', HOSTILE, ''] }, { lines: [] }, { lines: [''] }, { code: `  ${HOSTILE}\n\n\trm -r b` }],
  selects: [],
  buttons: [
    { action: 'ask:1:yes', label: 'Allow', style: 'primary' },
    { action: 'ask:1:no', label: 'Deny', style: 'danger' },
  ],
  footer: '_small_ <@U1>',
};
const QUESTIONS: Card = {
  ...APPROVAL,
  selects: [
    { action: 'ask-1:0', label: 'Colour', options: ['Red', '<b>Blue</b>'] },
    { action: 'ask-1:1', label: 'Size', options: ['S', 'S', 'L'] },
  ],
};

/** A lone space looks like an empty line. */
const visible = (text: string) => text.replace(/^ $/gm, '');
const textOf = ({ title, sections, footer }: Card) =>
  visible(
    [title, ...sections.flatMap((each) => ('code' in each ? each.code : each.lines)), ...(footer ? [footer] : [])].join(
      '\n',
    ),
  );
const controlsOf = ({ buttons, selects }: Card) => ({
  buttons: buttons.map(({ label, action }) => ({ label, action })),
  selects: selects.map(({ label, action, options }) => ({
    label,
    action,
    options: options.map((option, place) => ({ label: option, value: String(place) })),
  })),
});

const COSTLY = ['a', '中', '"', '\\', '&', '<', '`', '\u0001', '😀', '<!here>'];
const filledWith = (unit: string, length: number) => unit.repeat(Math.floor(length / unit.length));
const actionOf = (place: number) => String(place).padEnd(70, ':');

/** As large as the limits allow, with its text cut into `count` sections. */
function fullCard(unit: string, count: number, titleShare: number, selects: number, buttons: number): Card {
  const label = filledWith(unit, CARD_LIMITS.label);
  const each = count && Math.floor(((CARD_LIMITS.characters - 20) * (1 - titleShare)) / count);
  const text = filledWith(unit, Math.max(each - 1, 0));
  const sections = Array.from({ length: count }, (_, place): Section =>
    place % 3 ? { code: text } : { lines: [text] },
  );
  return {
    title: filledWith(unit, CARD_LIMITS.characters - 3 - count * (text.length + 1)),
    tone: 'busy',
    sections,
    selects: Array.from({ length: selects }, (_, place) => ({
      action: actionOf(place),
      label,
      options: Array<string>(CARD_LIMITS.options).fill(label),
    })),
    buttons: Array.from({ length: buttons }, (_, place) => ({ action: actionOf(place + selects), label })),
    footer: '.',
  };
}

const outbound = new Outbound({ privateHosts: ['127.0.0.1'] } as Config);
const ending = new AbortController();
let platforms: Platforms;

beforeAll(async () => {
  const providers = [
    { provide: Outbound, useValue: outbound },
    { provide: Tickets, useValue: new Tickets({ masterKey: Buffer.alloc(32) }) },
  ];
  const module = { module: ChannelsModule, providers };
  platforms = (await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false })).get(
    Platforms,
  );
});

afterAll(async () => {
  ending.abort();
  await outbound.onApplicationShutdown();
});

describe.each(PLATFORMS)('$name', (row) => {
  const platform = row.standIn();
  beforeAll(() => platform.start());
  afterAll(() => platform.stop());

  /** An adapter of an app of its own, in a group with one person. */
  async function open(transport: Transport = 'socket') {
    const [app, person] = [platform.app(), platform.person('Lin')];
    const chat = platform.group('team', app);
    const credentials = platforms.parse(platform.credentials(app, transport));
    const adapter = await platforms.open(credentials, (await platforms.check(credentials)).app);
    const target = { chat: chat.id, thread: null, room: 'group', replyTo: null } as const;
    const post = async (card: Card, { key = randomId(''), thread = null as string | null } = {}) => {
      const id = await adapter.post({ ...target, thread }, { key, card });
      return chat.messages.find((message) => message.id === id) as Message;
    };
    return { app, person, chat, credentials, adapter, target, post };
  }

  async function listen(transport: Transport, answer: Take = () => Promise.resolve(undefined)) {
    const opened = await open(transport);
    const events: ChatEvent[] = [];
    const take: Take = (event) => {
      events.push(event);
      return event.type === 'click' ? answer(event) : Promise.resolve(undefined);
    };
    if (transport === 'socket') await opened.adapter.connect(take, AbortSignal.any([ending.signal]));
    else {
      const server = createServer((request, response) => {
        buffer(request)
          .then((body) => opened.adapter.takeWebhook({ headers: request.headers, body }, take))
          .then(
            (body) => response.end(JSON.stringify(body ?? {})),
            () => response.writeHead(500).end(),
          );
      });
      await once(server.listen({ port: 0, host: '127.0.0.1', signal: AbortSignal.any([ending.signal]) }), 'listening');
      opened.app.webhookUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    }
    return {
      ...opened,
      clicks: () => events.flatMap((event) => (event.type === 'click' ? [event.click] : [])),
      thumbs: () => events.flatMap((event) => (event.type === 'thumb' ? [event.thumb] : [])),
      keysInMessages: async () => {
        const { id } = await platform.say(opened.chat, opened.person, 'Hello');
        return events.flatMap((event) =>
          event.type === 'message' && event.message.id === id ? event.message.author.keys : [],
        );
      },
    };
  }

  it('shows all text as it is, when posted and when edited', async () => {
    const { adapter, target, post } = await open();
    const card = await post(QUESTIONS);
    expect(card).toMatchObject({ text: textOf(QUESTIONS), controls: controlsOf(QUESTIONS), edits: 0 });
    const notification = card.request.text ?? JSON.parse(card.request.content).config.summary.content;
    expect(notification).toMatch(/^Run /);
    expect(notification).not.toMatch(/<!channel|<at /);

    await adapter.edit(target, card.id, BARE);
    expect(card).toMatchObject({ text: 'Done', controls: { buttons: [], selects: [] }, edits: 1 });
  });

  it('fits any card within the limits', async () => {
    const [unit, count] = [fc.constantFrom(...COSTLY), fc.constantFrom(0, 1, 5, 30, 31, 41, 200, 900)];
    const [selects, buttons] = [fc.nat(CARD_LIMITS.selects), fc.nat(CARD_LIMITS.buttons)];
    const cards = fc.tuple(unit, count, fc.constantFrom(0, 0.5), selects, buttons).map((shape) => fullCard(...shape));
    const largest = COSTLY.flatMap((each) =>
      [0, 31].map((sections): [Card] => [fullCard(each, sections, 0.1, CARD_LIMITS.selects, CARD_LIMITS.buttons)]),
    );
    const anyLabel = expect.stringMatching(/^.+$/);
    const { app, adapter, target, post } = await open();
    await fc.assert(
      fc.asyncProperty(cards, async (card) => {
        app.buckets.clear();
        const message = await post(card);
        await adapter.edit(target, message.id, card);
        // A header may show the start of a long title above it.
        expect(visible(message.text).slice(-textOf(card).length)).toBe(textOf(card));
        const wanted = controlsOf(card);
        if (Buffer.byteLength(JSON.stringify(message.request)) > row.shortensOptionsAtBytes)
          for (const option of wanted.selects.flatMap(({ options }) => options)) option.label = anyLabel;
        expect(message.controls).toEqual(wanted);
      }),
      { seed: 7, numRuns: 60, examples: largest, endOnFailure: true },
    );
  });

  it('posts a card once, though the answer was lost and the card has been edited', async () => {
    const { app, chat, adapter, target, post } = await open();
    const since = new Date();
    app.fail('post', { error: 500, afterwards: true });
    await expect(post(APPROVAL, { key: 'k1' })).rejects.toMatchObject({ trouble: 'unclear' });
    const id = chat.messages[0]?.id ?? '';
    await adapter.edit(target, id, BARE);
    const traced = await adapter.trace(target, { key: 'k1', card: APPROVAL }, since);
    expect(traced === 'safe' ? await post(APPROVAL, { key: 'k1' }) : traced).toMatchObject({ id });
    expect(chat.messages.map(({ text }) => text)).toEqual(['Done']);
  });

  it('tells a card that cannot be edited from one that is gone', async () => {
    const { app, adapter, target, post } = await open();
    const card = await post(APPROVAL);
    for (const error of row.uneditable) {
      app.fail('edit', { error });
      await expect(adapter.edit(target, card.id, BARE)).rejects.toMatchObject({ code: CANNOT_EDIT });
    }
    await platform.recall(card);
    await expect(adapter.edit(target, card.id, BARE)).rejects.toMatchObject({
      trouble: 'rejected',
      code: expect.not.stringMatching(CANNOT_EDIT),
    });
  });

  it('paces edits within the documented rate', async () => {
    expect(60_000 / (await open()).adapter.limits.editPaceMs).toBeLessThanOrEqual(row.editsPerMinute);
  });

  it('takes a chat for private unless the platform says otherwise', async () => {
    const { app, chat, adapter } = await open();
    const closed = Object.assign(platform.group('board', app), { isPrivate: true });
    const chats = [chat, closed, platform.direct(app), platform.group('elsewhere')];
    expect(await Promise.all(chats.map(({ id }) => adapter.isPrivate(id)))).toEqual([false, true, true, true]);
    app.fail('chats', { error: 500 });
    await expect(adapter.isPrivate(chat.id)).rejects.toMatchObject({ trouble: 'unclear' });
  });

  it('finds no problem in an app without the scope for thumbs', async () => {
    const { app, credentials } = await open();
    app.missingScopes.add(row.thumbScope);
    expect((await platforms.check(credentials)).problems).toEqual([]);
  });

  describe.each(row.transports)('by %s', (transport) => {
    it.concurrent('takes a click, and answers only its person, in the thread', async () => {
      const { chat, person, post, clicks, keysInMessages } = await listen(transport, () => Promise.resolve(HOSTILE));
      const card = await post(APPROVAL, { thread: platform.write(chat, person, 'Go').id });
      const first = await platform.press(card, person, 'Deny');
      expect([first.whisper, await first.replay(), chat.messages.length]).toEqual([HOSTILE, HOSTILE, 2]);
      await platform.press(card, person, 'Deny');

      const [click, again, next] = clicks();
      expect(click).toEqual({ key: again?.key, personKeys: await keysInMessages(), action: 'ask:1:no', picks: {} });
      expect(next).toEqual({ ...click, key: expect.not.stringContaining(click?.key ?? '') });
    });

    it.concurrent('reports what was picked, and leaves out what was not', async () => {
      const { person, post, clicks } = await listen(transport);
      const card = await post(QUESTIONS);
      expect((await platform.press(card, person, 'Allow', { picks: [1, 0] })).whisper).toBeUndefined();
      await platform.press(card, person, 'Allow');
      const both = { 'ask-1:0': '1', 'ask-1:1': '0' };
      expect(clicks().map(({ action, picks }) => [action, picks])).toEqual([
        ...(row.picksAreClicks
          ? [
              ['ask-1:0', { 'ask-1:0': '1' }],
              ['ask-1:1', both],
            ]
          : []),
        ['ask:1:yes', both],
        ['ask:1:yes', {}],
      ]);
    });

    it.concurrent('tells the person that a click has failed', async () => {
      const { person, post } = await listen(transport, () => Promise.reject(new Error('The database is down')));
      expect((await platform.press(await post(APPROVAL), person, 'Allow')).whisper).toMatch(row.failed);
    });

    it.concurrent('answers a click that is slow to be taken, and leaves nobody sure of it', async () => {
      const taking = Promise.withResolvers<undefined>();
      const { person, post } = await listen(transport, () => taking.promise);
      const { whisper } = await platform.press(await post(APPROVAL), person, 'Allow');
      taking.reject(new Error('The database is down'));
      const later = () => (platform as SlackStandIn).whispers.find(({ user }) => user === person.id)?.text;
      while (!(whisper ?? later())) await sleep(20);
      expect(whisper ?? later()).toMatch(/did not go through|尚未确认/);
    });

    it.concurrent("takes people's thumbs in any skin tone, and no other reaction", async () => {
      const { app, person, post, thumbs, keysInMessages } = await listen(transport);
      const message = await post(BARE);
      await platform.thumb(message, person, 'down');
      await platform.thumb(message, person, 'down', true);
      await platform.thumb(message, platform.person('Alerts', { isBot: true }), 'up');
      const up = JSON.stringify(
        platform.eventOf(app, { type: 'thumb', message, person, direction: 'up', isRemoved: false }),
      );
      for (const emoji of Object.values(row.emoji))
        expect(await platform.deliver(app, JSON.parse(up.replace(row.emoji.plain, emoji)))).toBe(true);

      const common = { id: message.id, personKeys: await keysInMessages(), at: expect.any(Date) };
      expect(thumbs()).toMatchObject([
        { ...common, direction: 'down', isRemoved: false },
        { ...common, direction: 'down', isRemoved: true },
        { ...common, direction: 'up', isRemoved: false },
        { ...common, direction: 'up', isRemoved: false },
      ]);
    });
  });
});
