import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { buttonsOf, cardSaying, makeMaintainer, untilSaying } from '../support/cards.js';
import type { Client } from '../support/client.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

const open = (tier = 'allowlist') =>
  world.office('feishu', 'webhook', { bot: { tier }, settings: { replyIn: 'place', language: 'en' } });
const decide = (client: Client, id: string, decision: string) =>
  client.request('POST', `/approvals/${id}`, { decision });
const running = (command: string) => world.script(shell(command), repeatOutput);

describe('through the API', () => {
  it.concurrent('only the requester or a maintainer answers, once, and a maintainer reads no direct chat', async () => {
    const company = await world.company();
    const [requester, bystander, maintainer] = [
      await company.member(),
      await company.member(),
      await company.member('maintainer'),
    ];
    const bot = await company.lightBot({ tier: undefined, maintainers: [maintainer.id] });
    const turn = await requester.ask(bot, running('printf private'));
    const [approval] = await requester.approvals();
    expect([turn.status, approval]).toMatchObject([
      'waiting',
      { turnId: turn.id, summary: 'Ada wants to run this command.\nprintf private' },
    ]);
    expect(Date.parse(approval.expiresAt) - Date.parse(approval.createdAt)).toBeCloseTo(15 * 60_000, -4);
    expect([await bystander.approvals(), (await decide(bystander, approval.id, 'allow')).status]).toEqual([[], 403]);
    expect(
      JSON.stringify([await maintainer.approvals(), await maintainer.get(`/approvals/${approval.id}`)]),
    ).not.toContain('printf');
    expect((await decide(requester, approval.id, 'maybe')).status).toBe(400);

    const answers = await Promise.all(
      [maintainer, requester, maintainer].map((client) => decide(client, approval.id, 'allow')),
    );
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409]);
    expect(await requester.outcome(turn.id)).toMatchObject({ status: 'done', reply: 'private' });
    expect(
      (await requester.events(turn.id)).map(({ type }) => type).filter((type) => /question|permission/.test(type)),
    ).toEqual(['question_asked', 'question_settled', 'permission']);
  });

  it.concurrent("the bot's list of safe commands passes, and nothing that only begins like them", async () => {
    const company = await world.company();
    const bot = await company.lightBot({ tier: 'allowlist' });
    const statusOf = async (command: string) => {
      const { id, status } = await company.ask(bot, running(command));
      if (status === 'waiting') await company.post(`/turns/${id}/stop`);
      await until('its end', async () => (await company.outcome(id)).status !== 'waiting');
      return status;
    };
    expect([await statusOf('ls docs'), await statusOf('ls; rm -rf x'), await statusOf('printf a')]).toEqual([
      'done',
      'waiting',
      'waiting',
    ]);
    expect((await company.patch(`/bots/${bot}`, { safeCommands: [' printf  * '] })).safeCommands).toEqual(['printf']);
    expect([await statusOf('printf a'), await statusOf('ls')]).toEqual(['done', 'waiting']);
    expect((await company.request('PATCH', `/bots/${bot}`, { safeCommands: ['ls | sh'] })).status).toBe(400);
    await company.patch(`/bots/${bot}`, { safeCommands: null });
    expect([await statusOf('ls'), await company.approvals()]).toEqual(['done', []]);
  });

  it.concurrent('"always" covers its pattern in its conversation, until that is cleared', async () => {
    const company = await world.company();
    const bot = await company.lightBot({ tier: 'allowlist' });
    const command = async (text: string) => (await company.post(`/bots/${bot}/messages`, { room: 'main', text })).reply;
    const first = await company.ask(bot, running('mkdir docs/a'));
    expect(await command('Always allow.')).toMatch(/^Allowed, and from now on/);
    await company.outcome(first.id);
    expect((await company.ask(bot, running('mkdir docs/b'))).status).toBe('done');
    expect((await company.ask(bot, running('mkdir docs/b'), { room: 'other' })).status).toBe('waiting');
    const wider = await company.ask(bot, running('mkdir docs/c; rm -rf docs'));
    expect([wider.status, await command('no'), (await company.outcome(wider.id)).reply]).toEqual([
      'waiting',
      'Denied.',
      'Refused.',
    ]);

    expect(await command('/allowed')).toMatch(/^- mkdir \\\* \(olive\)/);
    await command('/allowed clear');
    expect((await company.ask(bot, running('mkdir docs/d'))).status).toBe('waiting');
    for (const { turnId } of await company.approvals()) await company.post(`/turns/${turnId}/stop`);
  });

  it.concurrent(
    "someone for whom a bridge speaks cannot answer for another, nor with the bridge's rights",
    async () => {
      const company = await world.company();
      const bot = await company.lightBot({ tier: 'manual' });
      const as = (id: string) => ({ room: 'stock', kind: 'group', mentioned: true, author: { id, name: id } });
      const turn = await company.ask(bot, running('ls AGENTS.md'), as('ann'));
      const answer = async (id: string) =>
        (await company.post(`/bots/${bot}/messages`, { ...as(id), text: '/allow' })).reply;
      expect([await answer('bob'), await answer('ann')]).toEqual([
        expect.stringContaining('Only the person who asked'),
        'Allowed.',
      ]);
      expect((await company.outcome(turn.id)).reply).toBe('AGENTS.md');
    },
  );

  it.concurrent('the stream gives the view, goes on while the turn waits, and resumes', async () => {
    const company = await world.company();
    const bot = await company.lightBot({ tier: 'manual' });
    const turn = await company.ask(
      bot,
      world.script(use('plan', { entries: [{ content: 'Look', status: 'in_progress' }] }), shell('true'), say('Seen.')),
    );
    const stream = (query: string, lastEventId = '0') =>
      fetch(`${world.installation.url}/api/v1/turns/${turn.id}/stream${query}`, {
        headers: { authorization: `Bearer ${company.token}`, 'last-event-id': lastEventId },
      });
    const eventsOf = async (response: Response) =>
      Array.from(
        (await response.text()).matchAll(/event: (\w+)\n(?:id: (\d+)\n)?data: (.*)/g),
        ([, event, id, data]) => ({ event, id, data: JSON.parse(data ?? '') }),
      );
    const live = await stream('?view=true');
    await decide(company, (await company.approvals())[0].id, 'allow');
    const events = await eventsOf(live);
    const views = events.filter(({ event }) => event === 'view').map(({ data }) => data);
    expect(views[0]).toMatchObject({
      status: 'waiting',
      plan: [{ text: 'Look', status: 'running' }],
      questions: [{ detail: 'true' }],
    });
    expect(views.at(-1)).toMatchObject({ status: 'done', tools: [{ title: 'true', status: 'done' }], questions: [] });

    const resumed = await eventsOf(await stream('?view=true', events.findLast(({ id }) => id)?.id));
    expect(resumed.map(({ event, data }) => (event === 'view' ? data : event))).toEqual([views.at(-1), 'turn']);
    expect((await eventsOf(await stream(''))).map(({ event }) => event)).not.toContain('view');
  });
});

describe('in a chat', () => {
  it.concurrent('a typed answer counts where it is clear, from someone with the right, and in time', async () => {
    const office = await open();
    const { lin, wang, zhao, platform } = office;
    const early = platform.write(office.group, lin, '!allow');
    await office.say(zhao, 'hello');
    await makeMaintainer(office, '小赵');
    await office.mention(lin, world.script(use('together', { commands: ['printf one', 'printf two'] }), repeatOutput));
    const number = /#(\d)/.exec((await cardSaying(office, /printf two/)).text)?.[1];
    await cardSaying(office, /printf one/);
    await platform.announce([office.app], { type: 'message', message: early });
    await until('its refusal', () => office.posts()[0]);
    await office.say(lin, 'ok');
    expect(await office.command(wang, '允许')).toMatch(/Only the person who asked/);
    expect(await office.command(lin, 'allow')).toMatch(/Several requests are open.*\/allow 1, \/allow 2/);
    expect(await office.command(lin, '/allow all of them')).toMatch(/Nothing was done/);
    expect(await office.command(lin, `ＡＬＬＯＷ #${number}`)).toBe('Allowed.');
    expect(await office.command(zhao, '拒绝')).toBe('Denied.');
    expect((await office.settled()).at(-1)?.text).toMatch(/^Refused\..*two$/);
    await cardSaying(office, /printf one[^]*Denied by 小赵/);
    expect(await office.turns()).toHaveLength(1);
  });

  it.concurrent('an expired card says so and settles nothing, while a newer one waits; the agent is told', async () => {
    const office = await open();
    const { lin, platform, company } = office;
    await office.mention(
      lin,
      world.script(shell('printf old'), ({ toolOutput }) => shell(`printf 'after ${toolOutput}'`), repeatOutput),
    );
    const old = await cardSaying(office, /printf old/);
    const { controls } = old;
    await company.sql(`update question set expires_at = now() where tenant_id = $1`, [company.id]);
    const newer = await cardSaying(office, /wants to run.*\nprintf 'after Refused/);
    expect(buttonsOf(await untilSaying(old, /Expired: nobody answered/))).toEqual([]);
    expect((await platform.press(old, lin, 'Allow once', { controls })).whisper).toMatch(/has expired/);
    expect(await company.approvals()).toHaveLength(1);

    await platform.press(newer, lin, 'Allow once');
    expect((await office.settled()).at(-1)?.text).toBe(
      'after Refused.\n\nNobody answered my request in time, so it was denied.',
    );
    expect((await office.ask(lin)).prompt).toMatch(/^<wm-note>\nNobody answered in time.*printf old/);
    expect((await office.ask(lin)).prompt).toMatch(/^<wm-request>/);
  });

  it.concurrent(
    'a stop withdraws the request, ends every process and the model stream, and the queue drains',
    async () => {
      const office = await open();
      const { lin, wang, platform } = office;
      await office.mention(lin, running('printf never'));
      const card = await cardSaying(office, /printf never/);
      const { controls } = card;
      const streaming = world.script(use('unasked', { command: 'setsid sleep 4242 >/dev/null 2>&1 &' }), gate({}).step);
      await office.mention(wang, streaming);
      await office.say(lin, '/stop');
      expect((await platform.press(card, lin, 'Allow once', { controls })).whisper).toMatch(/no longer needed/);
      await untilSaying(card, /No longer needed/);

      await until('the stream', () => world.model.requestsWith(streaming)[1]);
      await office.mention(
        lin,
        world.script(use('unasked', { command: 'grep -l "^sleep.424[2]" /proc/*/cmdline' }), repeatOutput),
      );
      await office.say(wang, '/stop');
      expect((await office.settled()).at(-1)?.text).toBe('(no output)');
      expect([
        world.model.requestsWith(streaming)[1]?.isOpen,
        (await office.turns()).map(({ status }) => status),
      ]).toEqual([false, ['cancelled', 'cancelled', 'done']]);
    },
  );

  it.concurrent('ask_choice answers "waiting" at once, and the picks wake the conversation', async () => {
    const office = await open();
    const asking = (question: string, ...options: string[]) => use('workmate_ask_choice', { question, options });
    const script = world.script(
      asking('Which city?', 'Shanghai', 'Beijing'),
      asking('Which format?', 'CSV', 'Excel', 'PDF'),
      say('NO_REPLY'),
      say('On it.'),
    );
    await office.mention(office.lin, script);
    const card = await cardSaying(office, /Which would you like/);
    expect(world.model.requestsWith(script)[1]?.toolOutput).toMatch(/^Status: waiting/);
    expect(office.posts()[0]?.text).toMatch(/^Which city\?\s+1\. Shanghai\n2\. Beijing\s+Which format/);
    await office.platform.press(card, office.lin, 'Submit', { picks: [1, 2] });
    expect((await office.settled()).at(-1)?.text).toBe('On it.');
    expect(world.model.requestsWith(script).at(-1)?.prompt).toContain(
      '\nWhich city?: Option 2\nWhich format?: Option 3\n',
    );
  });

  it.concurrent('a choice can be typed, and ends when its person goes on', async () => {
    const office = await open();
    const { lin, wang } = office;
    const offer = () =>
      office.ask(lin, {
        steps: [
          say('Which one?\n\nA. Tea\nB. Coffee'),
          ({ prompt }) => say(/\n(.*)\n<\/wm-message>\n<\/wm-req/.exec(prompt)?.[1] ?? ''),
        ],
      });
    await offer();
    await office.say(wang, 'option a');
    expect(await office.command(lin, '/pick 7')).toMatch(/as in: \/pick A/);
    expect(await office.command(lin, 'Option b.')).toBe('Option B');
    await offer();
    const card = await cardSaying(office, /Only the person/);
    const { controls } = card;
    await office.ask(lin, { text: 'something else' });
    await untilSaying(card, /No longer needed/);
    expect((await office.platform.press(card, lin, 'Submit', { picks: [0], controls })).whisper).toMatch(
      /no longer needed/,
    );
  });

  it.concurrent("an agent's own question is a choice that its turn waits for", async () => {
    const office = await open();
    const properties = {
      size: {
        type: 'string',
        title: 'Size',
        oneOf: [
          { const: 's', title: 'Small' },
          { const: 'l', title: 'Large' },
        ],
      },
      why: { type: 'string' },
    };
    const eliciting = (...required: string[]) =>
      world.script(
        use('elicit', { message: 'How large?', requestedSchema: { type: 'object', properties, required } }),
        repeatOutput,
      );
    await office.mention(office.lin, eliciting('size'));
    await office.platform.press(await cardSaying(office, /^How large/), office.lin, 'Submit', { picks: [1] });
    expect((await office.settled()).at(-1)?.text).toBe('{"action":"accept","content":{"size":"l"}}');
    await office.mention(office.lin, eliciting('why'));
    expect([(await office.settled()).at(-1)?.text, (await office.turns()).length]).toEqual(['{"action":"decline"}', 2]);
  });
});

describe('when a process ends', () => {
  it('another API process takes the click, and the panel goes on with a new access token', async () => {
    const office = await open();
    const held = gate(say('Through.'));
    await office.mention(office.lin, world.script(shell('true'), held.step));
    const card = await cardSaying(office, /wants to run/);
    await world.installation.kill('api');
    await office.platform.press(card, office.lin, 'Allow once');
    await held.reached;
    if ('accessTokens' in office.platform && office.platform.accessTokens instanceof Map)
      office.platform.accessTokens.clear();
    held.open();
    expect((await office.settled()).at(-1)?.text).toBe('Through.');
    await cardSaying(office, /^Done/);
  });

  it('a worker that is told to stop does not wait for people, and the next one asks again in the same panel', async () => {
    const office = await open();
    await office.mention(office.lin, world.script(shell('printf first'), shell('printf again'), repeatOutput));
    const first = await cardSaying(office, /printf first/);
    process.kill(world.installation.pidOf('worker'), 'SIGTERM');
    await untilSaying(first, /No longer needed/);
    await office.platform.press(await cardSaying(office, /wants to run.*\nprintf again/), office.lin, 'Allow once');
    expect((await office.settled()).at(-1)?.text).toBe('again');
    await cardSaying(office, /^Done/);
    expect(office.cards()).toHaveLength(3);
  });
});
