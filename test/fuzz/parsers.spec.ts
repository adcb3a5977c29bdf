import { connect } from 'node:http2';
import { Duplex, PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import type { ChatEvent } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { Link, ROUTES, RunnerError, serveLink } from '#libs/runner-protocol';
import { Channel, DiscordDirectory } from '../../libs/channels/src/discord/directory.js';
import { EventReader } from '../../libs/channels/src/discord/events.js';
import { MessageReader } from '../../libs/channels/src/discord/messages.js';
import { DiscordPeople } from '../../libs/channels/src/discord/people.js';
import { readContent } from '../../libs/channels/src/feishu/content.js';
import { readLink } from '../../libs/channels/src/feishu/documents/links.js';
import { feishuEventOf } from '../../libs/channels/src/feishu/events.js';
import { slackEventOf } from '../../libs/channels/src/slack/events.js';
import { readCommand } from '../../libs/conversations/src/commands.js';
import { addressOf, readConnectionString } from '../../libs/integrations/src/databases/address.js';
import { WIRE_APIS } from '../../libs/models/src/wire/wire-apis.js';
import { encodeHeader } from '../../libs/runner-protocol/src/session.js';
import { findChoices } from '../../libs/turn-view/src/choices/find-choices.js';
import { readPicks } from '../../libs/turn-view/src/choices/read-picks.js';
import { DiscordStandIn } from '../stand-ins/chat/discord.js';
import { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import type { ChatPlatform, Happening } from '../stand-ins/chat/platform.js';
import { SlackStandIn } from '../stand-ins/chat/slack.js';
import { WIRES } from '../stand-ins/model/wires.js';
import { mutationsOf, RUNS, textOf } from './mutations.js';

/** A parser may refuse, and may fail in no other way. */
function unlessRefused<Value>(parse: () => Value) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

it('takes for a command only what begins like one', async () => {
  const typed = fc.tuple(
    fc.constantFrom('/', '！', ' ', 'a'),
    fc.constantFrom('new', 'ＮＥＷ', ''),
    textOf(' ', '\n', '。', '/', 'always'),
  );
  const property = fc.property(typed, (parts) => {
    const { name = 'none', argument = '' } = readCommand(parts.join('')) ?? {};
    expect(name).toMatch(parts[0] === 'a' ? /^none$/ : /^[a-z]+$/);
    expect(argument).toBe(argument.trim());
  });
  await fc.assert(property, RUNS);
});

it('finds only choices that a card can show and a person can answer', async () => {
  const pieces = [
    '\n1. Tea',
    '\n2. Coffee',
    '\nA. 茶',
    '\nB. 咖啡',
    '\n### 方案 1：',
    '\nOption 2: ',
    '\n\n',
    '\n```',
    '\n> ',
    '**',
    '  ',
    '\nWhich one do you want?',
    '\n请选择：',
  ];
  const answers = fc
    .tuple(textOf(...pieces), textOf(...pieces))
    .map(([before, after]) => `${before}\n\nWhich one?\n1. Tea\n2. Coffee${after}`);
  const property = fc.property(answers, (answer) => {
    const groups = findChoices(answer);
    expect(groups.length).toBeLessThanOrEqual(4);
    for (const { options } of groups) expect([options.length > 1, options.length <= 25]).toEqual([true, true]);
    const firsts = groups.map(({ options }) => options[0].marker).join(' ');
    expect(readPicks(firsts, groups) ?? []).toEqual(groups.map(() => 0));
  });
  await fc.assert(property, RUNS);
});

describe("a platform's payload, with any of its values replaced", () => {
  const APP = { key: 'app', name: 'Ada', ids: { app: 'cli_own', bot: 'own', user: 'UOWN', team: 'T1' } };

  function eventsOn(platform: ChatPlatform) {
    const [app, person] = [platform.app(), platform.person('Lin')];
    const chat = platform.group('stock', app);
    const root = platform.write(chat, person, 'Hello', { mention: [app] });
    const message = platform.write(chat, person, 'See', {
      thread: root,
      file: { name: 'a.png', bytes: Buffer.from('a') },
    });
    const happenings: Happening[] = [
      { type: 'message', message: root },
      ...(['message', 'edit', 'recall'] as const).map((type) => ({
        type,
        message: { ...message, editedAt: Date.now() },
      })),
      { type: 'thumb', message, person, direction: 'up', isRemoved: false },
      { type: 'joined', chat },
      { type: 'departure', person },
    ];
    return happenings.flatMap((happening) => platform.eventOf(app, happening) ?? []);
  }

  /** The database takes neither a NUL in a key nor a time that is none. */
  function expectStorable(event: ChatEvent | undefined) {
    const { message, thumb, ...rest } = { message: undefined, thumb: undefined, ...event };
    const facts = Object.entries({
      ...rest,
      ...message,
      ...thumb,
      keys: [message?.author.keys, thumb?.personKeys, 'keys' in rest && rest.keys],
    });
    const isStorable = ([name, value]: [string, unknown]) =>
      value instanceof Date
        ? value.getTime() >= 0 && value.getTime() < 1e14
        : !['id', 'chat', 'thread', 'keys'].includes(name) || /^[\x20-\x7e]{1,600}$/.test(String(value));
    expect(facts.filter((fact) => !isStorable(fact))).toEqual([]);
  }

  it('is read or refused from Slack', async () => {
    const payloads = mutationsOf(...eventsOn(new SlackStandIn()));
    await fc.assert(
      fc.property(payloads, (payload) => expectStorable(unlessRefused(() => slackEventOf(payload, APP)))),
      RUNS,
    );
  });

  it('is read or refused from Feishu', async () => {
    const merged = eventsOn(new FeishuStandIn()).map(({ header, event }: Record<string, object>) => ({
      ...header,
      ...event,
    }));
    await fc.assert(
      fc.property(mutationsOf(...merged), (payload) =>
        expectStorable(unlessRefused(() => feishuEventOf(payload, APP).event)),
      ),
      RUNS,
    );
  });

  it('is read or left out from Discord', async () => {
    const api = {
      get: async (schema, path: string) =>
        schema === Channel ? Channel.parse({ id: path.split('/').at(-1), type: 0 }) : [],
    } as never;
    const [directory, people] = [new DiscordDirectory(api, '1', []), new DiscordPeople(api, [])];
    const reader = new EventReader(directory, new MessageReader(APP, directory, people), people);
    const kinds = new Set();
    const property = fc.asyncProperty(mutationsOf(...eventsOn(new DiscordStandIn())), async (payload) => {
      for (const event of await reader.read({ ...payload, t: String(payload.t) })) {
        kinds.add(event.type);
        expectStorable(event);
      }
    });
    await fc.assert(property, RUNS);
    expect([...kinds]).toEqual(expect.arrayContaining(['message', 'edit', 'recall', 'thumb']));
  });

  it("gives text for any content of Feishu's", async () => {
    const line = [
      { tag: 'text', text: 'a' },
      { tag: 'a', href: 'b' },
      { tag: 'at', user_id: 'all' },
      { tag: 'img', image_key: 'k' },
      { tag: 'button', text: { content: 'c' } },
    ];
    const table = { tag: 'table', columns: [{ name: 'a' }], rows: [{ a: 1 }] };
    const contents = mutationsOf<object>(
      { title: 't', content: [line], files: [{ file_key: 'k', file_name: 'n' }] },
      { body: { elements: [table, ...line] } },
    );
    const property = fc.property(
      fc.constantFrom('post', 'interactive', 'text', 'file', 'constructor'),
      contents,
      (type, content) => {
        expect(readContent(type, JSON.stringify(content), 'om_1').text).toMatch(/\S/);
      },
    );
    await fc.assert(property, RUNS);
  });
});

it.each(Object.entries(WIRE_APIS))(
  'counts no fraction of a token, nor fewer than none, in any stream of %s',
  async (_name, api) => {
    const reply = { text: 'Hello', tool: { name: 'bash', input: { command: 'ls' } } };
    const { events, whole } = WIRES[`/v1${api.path}`](
      reply,
      { input: 5, cacheRead: 7, cacheWrite: 3, output: 2 },
      { model: 'm', stream_options: { include_usage: true } },
    );
    const property = fc.property(
      mutationsOf(
        events.map(([, data]) => data),
        [whole],
      ),
      (stream) => {
        const reading = { counted: false, finished: false, hasToolCall: false, generatedBytes: 0, tokens: undefined };
        for (const event of stream) api.read(event, reading);
        for (const count of [reading.generatedBytes, ...Object.values(reading.tokens ?? {})])
          expect(Number.isSafeInteger(count) && count >= 0).toBe(true);
      },
    );
    await fc.assert(property, RUNS);
  },
);

it('reads or refuses any link and any connection string', async () => {
  const links = textOf(
    'https://',
    'acme.feishu.cn',
    '/',
    '/wiki/',
    '/drive/folder/',
    '/DOCX/',
    'space/',
    'Abc1234567',
    '?',
    '#',
    '..',
  );
  await fc.assert(
    fc.property(links, (typed) =>
      expect(unlessRefused(() => readLink(typed))?.token ?? 'none').toMatch(/^[a-zA-Z0-9]+$/),
    ),
    RUNS,
  );
  const rest = textOf(
    'ann',
    ':',
    '@',
    'db.example',
    '[::1]',
    '5432',
    '/shop',
    '%',
    '%2F',
    '?',
    'sslmode=',
    'require',
    '&',
    '#',
  );
  const property = fc.property(fc.constantFrom('postgres://', 'JDBC:mysql://'), rest, (scheme, tail) => {
    const { url = 'mysql://db:1/shop' } = unlessRefused(() => readConnectionString(scheme + tail)) ?? {};
    expect([readConnectionString(url), Number.isInteger(addressOf(url).port)]).toEqual([{ url }, true]);
  });
  await fc.assert(property, RUNS);
});

describe('the link', () => {
  it('hands a runner only commands that are valid, and answers each', async () => {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const taken: [string, unknown][] = [];
    const handlers = Object.fromEntries(
      Object.keys(ROUTES).map((route) => [route, async (args) => (taken.push([route, args]), {})]),
    );
    serveLink(up, down, handlers as never);
    const client = connect('http://runner', { createConnection: () => Duplex.from({ readable: down, writable: up }) });
    const args = {
      conversationId: crypto.randomUUID(),
      fence: 1,
      uid: 2000,
      path: 'a/b',
      paths: ['a/b'],
      size: 1,
      hidden: ['x'],
      launch: { command: 'a', args: [], env: {}, remove: ['x'], files: {} },
    };
    const routes = fc.constantFrom('begin', 'attach', 'stock', 'agent', 'constructor', '..');
    const property = fc.asyncProperty(routes, mutationsOf(args), async (route, given) => {
      const stream = client.request({ ':method': 'POST', ':path': `/${route}`, args: encodeHeader(given) });
      const trailers = await new Promise((resolve) =>
        stream.resume().end().once('trailers', resolve).once('close', resolve),
      );
      expect(trailers).toHaveProperty('result');
    });
    await fc.assert(property, RUNS).finally(() => client.destroy());
    expect(taken.length).toBeGreaterThan(10);
    for (const [route, each] of taken) expect(ROUTES[route].args.parse(each)).toEqual(each);
  });

  it('fails a call, and nothing else, whatever bytes a sandbox sends', async () => {
    const SETTINGS = Buffer.from([0, 0, 0, 4, 0, 0, 0, 0, 0]);
    const frame = fc
      .tuple(fc.nat(10), fc.nat(255), fc.nat(3), fc.uint8Array({ maxLength: 30 }))
      .map(([type, flags, stream, body]) => Buffer.from([0, 0, body.length, type, flags, 0, 0, 0, stream, ...body]));
    const property = fc.asyncProperty(fc.array(frame, { maxLength: 5 }), async (frames) => {
      const input = new PassThrough();
      const link = new Link(input, new PassThrough().resume());
      const call = link.call('retire', {}, new AbortController().signal);
      input.end(Buffer.concat([SETTINGS, ...frames]));
      await expect(call).rejects.toBeInstanceOf(RunnerError);
      await link.closed;
    });
    await fc.assert(property, RUNS);
  });
});
