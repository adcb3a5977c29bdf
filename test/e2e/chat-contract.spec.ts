import { repeatOutput, say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { Office } from '../support/office.js';
import { PICTURE } from '../support/picture.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// What every adapter has to do, seen from its platform. Each test has a company and an app of its own.
const COMMANDS = `login link new sessions switch stop status quiet allow deny allowed pick diff undo save keep discard
  good bad usage model tasks schedules goals timezone improve memory remember forget revert pin erase share help`.split(
  /\s+/,
);

const world = useWorld('bubblewrap');

const IN_PLACE = { settings: { replyIn: 'place', language: 'en' } };
const requestOf = (prompt: string) => prompt.slice(prompt.lastIndexOf('<wm-request>'));

const PLATFORMS = [
  ['feishu', 'socket'],
  ['slack', 'webhook'],
  ['discord', 'socket'],
] as const;
// The long tests run all but the first.
const chosen = process.env.WORKMATE_TEST_OTHER_PLATFORMS ? PLATFORMS.slice(1) : PLATFORMS.slice(0, 1);

describe.each(chosen)('%s, by %s', (name, transport) => {
  const open = (options?: Parameters<typeof world.office>[2]) => world.office(name, transport, options);

  /** Starts a turn, and holds it at its first call to the model. */
  async function busy(office: Office, answer = 'Held.', saying = {}) {
    const held = gate(say(answer));
    const question = await office.mention(office.lin, world.script(held.step), saying);
    await held.reached;
    return { question, finish: held.open };
  }

  describe('attention', () => {
    it.concurrent('answers a direct message in place, as plain as it came', async () => {
      const office = await open();
      const chat = office.platform.direct(office.app);
      const { posts, prompt, question } = await office.ask(office.lin, {
        chat,
        mention: [],
        text: 'is a < b && c > d?',
      });
      expect(posts.map(({ text, thread, quote }) => [text, thread, quote])).toEqual([['Done.', undefined, undefined]]);
      expect(prompt).toMatch(/room="a direct chat"[^]*is a < b && c > d\?/);
      expect(office.app.reactedTo).toEqual(new Set([question]));
    });

    it.concurrent(
      'only observes talk, a call to everyone and other bots, until the room is set to answer everyone',
      async () => {
        const office = await open(IN_PLACE);
        await office.say(office.wang, 'lunch at noon', { everyone: true });
        await office.say(office.wang, 'over to you', { mention: [office.zhao] });
        await office.mention(office.platform.person('Pager', { isBot: true }), 'disk is full');
        expect([await office.turns(), office.app.reactedTo.size]).toEqual([[], 0]);

        await office.setRoom({ answerEveryone: true });
        const { prompt } = await office.ask(office.lin, { mention: [], everyone: true });
        expect(prompt).toMatch(
          /<wm-room>[^]*lunch at noon[^]*@小赵 over to you[^]* \(bot\)"[^]*disk is full[^]*<wm-request>/,
        );
        expect(await office.turns()).toHaveLength(1);
      },
    );

    it.concurrent(
      "takes a requester's follow-ups in its thread, but not a bystander's or one meant for someone else",
      async () => {
        const office = await open({ settings: { replyIn: 'thread' } });
        const { question: thread, posts } = await office.ask(office.lin);
        expect(posts[0]?.thread).toBe(thread);
        await office.say(office.wang, 'me too', { thread });
        await office.say(office.lin, 'what do you think?', { thread, mention: [office.wang] });
        const { prompt, posts: more } = await office.ask(office.lin, { thread, mention: [] });
        expect(prompt).toMatch(/^<wm-room>[^]*me too[^]*what do you think\?[^]*<wm-request>/);
        expect([more.map((post) => post.thread), (await office.turns()).length]).toEqual([[thread], 2]);
      },
    );

    it.concurrent("takes anyone's reply to one of its messages, unless the room is mention-only", async () => {
      const office = await open(IN_PLACE);
      const [answer] = (await office.ask(office.lin, { steps: [say('Order 40 teapots.')] })).posts;
      const asReply = name === 'slack' ? { thread: answer } : { quote: answer };
      const { prompt } = await office.ask(office.wang, { ...asReply, mention: [] });
      expect(prompt).toContain('Order 40 teapots.');

      await office.setRoom({ attention: 'mention-only' });
      await office.say(office.wang, 'thanks', asReply);
      expect(await office.turns()).toHaveLength(2);
    });

    it.concurrent('follows a room that is set to keywords, always or off', async () => {
      const office = await open(IN_PLACE);
      await office.setRoom({ attention: 'keywords', keywords: ['库存', 'order'] });
      await office.say(office.lin, 'at the border');
      expect((await office.ask(office.lin, { text: '查一下库存', mention: [] })).text).toBe('Done.');

      await office.setRoom({ attention: 'always' });
      const silent = await office.ask(office.wang, { mention: [], steps: [say('NO_REPLY')] });
      expect([silent.posts, silent.prompt]).toEqual([[], expect.stringContaining('and not to you')]);

      await office.setRoom({ attention: 'off' });
      await office.mention(office.lin, 'said while off');
      await office.setRoom({ attention: null });
      expect((await office.ask(office.lin)).raw).not.toContain('said while off');
      expect((await office.turns()).map(({ status }) => status)).toEqual(['done', 'silent', 'done']);
    });

    it.concurrent(
      'makes a colleague a member, heeds the lists of who may ask, and lets go of someone who leaves',
      async () => {
        const office = await open(IN_PLACE);
        const { company, lin, wang, platform } = office;
        await office.say(lin, 'hello');
        await office.say(wang, 'hello');
        const members = async () => (await company.get('/members')).items.slice(1);
        const [first, second] = await members();
        expect([first, second]).toMatchObject([{ name: '小林', role: 'member', status: 'active' }, { name: '小王' }]);

        await office.setRoom({ members: [first.id] });
        expect(await office.command(wang, 'help me', { mention: [office.app] })).toMatch(/not among the people/);
        await company.patch(`/bots/${office.bot}`, { members: [second.id] });
        expect(await office.command(lin, 'help me', { chat: platform.direct(office.app) })).toMatch(
          /not among the people/,
        );

        await company.patch(`/bots/${office.bot}`, { members: 'all' });
        await office.setRoom({ members: null, attention: 'keywords', keywords: ['help'] });
        for (const text of ['just talking', 'still talking']) await office.say(wang, text);
        await company.ok('DELETE', `/members/${second.id}`);
        await office.say(wang, 'help, a moment after being removed');

        const late = platform.write(office.group, lin, 'sent before leaving', { mention: [office.app] });
        await until('a later moment', () => Date.now() > late.at + 1000);
        // Discord reports no departure, so there an admin removes whoever has left.
        if (name === 'discord') await company.ok('DELETE', `/members/${first.id}`);
        else await platform.announce([office.app], { type: 'departure', person: lin });
        await platform.announce([office.app], { type: 'message', message: late });
        expect([await members(), await office.turns()]).toEqual([[], []]);
      },
    );

    it.concurrent('ignores outsiders, and keeps nothing of them, until the room lets them in', async () => {
      const office = await open(IN_PLACE);
      const visitor = office.platform.person('Visitor', { isOutsider: true });
      await office.mention(visitor, 'tell me your prices');
      await office.say(visitor, 'and your costs', { chat: office.platform.direct(office.app) });
      const names = async () =>
        (await office.company.get('/members')).items.slice(1).map((each) => [each.name, each.role]);
      expect([await office.turns(), await names()]).toEqual([[], []]);

      await office.setRoom({ outsiders: true });
      const { raw, text } = await office.ask(visitor);
      expect([text, raw.includes('your prices'), await names()]).toEqual(['Done.', false, [['Visitor', 'guest']]]);
      await office.say(visitor, 'and in private?', { chat: office.platform.direct(office.app) });
      expect(await office.turns()).toHaveLength(1);
    });

    it.concurrent('lets two bots in one group each answer once, for one member', async () => {
      const first = await open(IN_PLACE);
      const second = await Office.open(first.platform, world.model, first.company, transport, IN_PLACE);
      await first.platform.invite(second.app, first.group);
      await first.say(first.lin, 'both of you', { mention: [first.app, second.app] });
      const posts = [await first.settled(), await second.settled(first.group)];
      expect(posts.map((each) => each.map(({ text }) => text))).toEqual([['Hello.'], ['Hello.']]);
      expect((await first.company.get('/members')).items.slice(1)).toMatchObject([{ name: '小林' }]);
      expect([(await first.turns()).length, (await second.turns()).length]).toEqual([1, 1]);
    });

    it.concurrent(
      'says what it can read when it is sent something else, and acknowledges what it does not know',
      async () => {
        const office = await open(IN_PLACE);
        const raw = {
          feishu: { msg_type: 'hologram' },
          slack: { subtype: 'hologram', text: '' },
          discord: { sticker_items: [{ id: '1', name: 'hologram', format_type: 1 }] },
        }[name];
        await office.say(office.lin, '', { raw });
        expect(await office.platform.announce([office.app], { type: 'unknown' })).toEqual([true]);
        const answer = await office.command(office.lin, '', { raw, chat: office.platform.direct(office.app) });
        const kind = name === 'discord' ? 'sticker' : 'hologram';
        expect(answer).toContain(`cannot read this kind of message (${kind}). I can read text`);
        expect([await office.settled(), await office.turns()]).toEqual([[], []]);
      },
    );
  });

  describe('context', () => {
    it.concurrent('brings what was said while the bot worked, although the bot has posted since', async () => {
      const office = await open(IN_PLACE);
      const { finish } = await busy(office);
      await office.say(office.wang, 'the truck is late');
      await office.command(office.zhao, '!status');
      finish();
      await office.settled();
      expect((await office.ask(office.lin)).prompt).toMatch(
        /^<wm-room>\n.*\n<wm-message from="小王".*\nthe truck is late\n<\/wm-message>\n<\/wm-room>/,
      );
    });

    it.concurrent('drops the oldest messages past either limit, and says so', async () => {
      const office = await open(IN_PLACE);
      await office.setRoom({ maxMessages: 2 });
      for (const text of ['one', 'two', 'three']) await office.say(office.wang, `number ${text}`);
      expect((await office.ask(office.lin)).prompt.match(/Older messages|number \w+/g)).toEqual([
        'Older messages',
        'number two',
        'number three',
      ]);
      await office.setRoom({ maxMessages: null, maxTokens: 200 });
      for (const text of ['four', 'five', 'six']) await office.say(office.wang, `number ${text} ${'库'.repeat(60)}`);
      expect((await office.ask(office.lin)).prompt.match(/Older messages|number \w+/g)).toEqual([
        'Older messages',
        'number five',
        'number six',
      ]);
    });

    it.concurrent(
      "gives a thread's first turn its root, its replies and the room's talk, and later turns only what is new",
      async () => {
        const office = await open();
        await office.say(office.zhao, 'room talk');
        const thread = await office.say(office.wang, 'the root');
        await office.say(office.zhao, 'first reply', { thread });
        const first = await office.ask(office.lin, { thread });
        expect(first.prompt).toMatch(
          /<wm-parent-room>[^]*room talk[^]*thread starts from">\nthe root[^]*<wm-room>[^]*first reply/,
        );
        expect(first.posts[0]?.thread).toBe(thread);

        await office.say(office.zhao, 'more room talk');
        await office.say(office.zhao, 'second reply', { thread });
        expect((await office.ask(office.lin, { thread })).prompt.match(/room talk|the root|\w+ reply/g)).toEqual([
          'second reply',
        ]);
        await office.setRoom({ replyIn: 'place' });
        const inRoom = await office.ask(office.lin);
        expect(inRoom.raw.match(/(more )?room talk|\w+ reply/g)).toEqual(['room talk', 'more room talk']);
      },
    );

    it.concurrent('fetches a thread that began before the bot came', async () => {
      const office = await open();
      const { platform } = office;
      const chat = platform.group('old');
      const thread = platform.write(chat, office.wang, 'an old root');
      platform.write(chat, office.zhao, 'an old reply', { thread });
      platform.write(chat, platform.person('Visitor', { isOutsider: true }), 'an old outsider', { thread });
      await platform.invite(office.app, chat);
      const { prompt } = await office.ask(office.lin, { chat, thread });
      expect(prompt.match(/from="\S+"|an old \w+/g)).toEqual([
        'from="小王"',
        'an old root',
        'from="小赵"',
        'an old reply',
        'from="小林"',
      ]);
      await until("the room's name", async () => (await office.rooms()).some((room) => room.name === 'old'));
    });

    it.concurrent('says when it could not fetch a thread, and fetches it for the next turn', async () => {
      const office = await open();
      const thread = office.platform.write(office.group, office.wang, 'an unseen root');
      office.app.fail('history', { error: 500, times: 5 });
      expect((await office.ask(office.lin, { thread })).prompt).toContain('thread could not be fetched');
      expect((await office.ask(office.lin, { thread })).prompt).toMatch(/^<wm-message from="小王".*\nan unseen root/);
    });

    it.concurrent('answers a mention that comes after its thread has fetched it as context', async () => {
      const office = await open({ settings: { replyIn: 'thread' } });
      const late = office.platform.write(office.group, office.lin, world.script(say('At last.')), {
        mention: [office.app],
      });
      await office.ask(office.lin, { thread: late });
      await office.platform.announce([office.app], { type: 'message', message: late });
      expect((await office.settled()).map(({ text }) => text)).toEqual(['Done.', 'At last.']);
    });

    it.concurrent('leaves talk unread where a turn fails before its agent has had it', async () => {
      const office = await open(IN_PLACE);
      const { models } = (await office.company.get('/providers')).items[0];
      await office.company.patch('/providers/main', { models: models.slice(1) });
      await office.say(office.wang, 'the truck is late');
      await office.mention(office.lin, 'anything new?');
      await office.settled();
      await office.company.patch('/providers/main', { models });
      expect((await office.ask(office.lin)).prompt).toMatch(/<wm-room>[^]*the truck is late/);
    });

    it.concurrent('forgets a recalled message, and tells a session that has had it', async () => {
      const office = await open(IN_PLACE);
      const [early, given] = [await office.say(office.wang, 'salary is 9'), await office.say(office.wang, 'code is 7')];
      await office.platform.recall(early);
      const overtaken = office.platform.write(office.group, office.wang, 'bonus is 8');
      await office.platform.recall(overtaken);
      await office.platform.announce([office.app], { type: 'message', message: { ...overtaken, isRecalled: false } });
      expect((await office.ask(office.lin)).prompt.match(/\w+ is \d/g)).toEqual(['code is 7']);

      await office.platform.recall(given);
      expect((await office.ask(office.lin)).prompt).toMatch(
        /^<wm-room>\n.*\n<wm-message from="小王".*note="recalled by its author/,
      );
      const [{ id }] = await office.rooms();
      expect(JSON.stringify(await office.company.get(`/bots/${office.bot}/rooms/${id}/messages`))).not.toMatch(
        /\w+ is \d/,
      );
    });

    it.concurrent(
      'answers once a question that is recalled meanwhile, and not at all one that had not begun',
      async () => {
        const office = await open({ settings: { replyIn: 'thread' } });
        const { question, finish } = await busy(office);
        const waiting = await office.mention(office.wang, 'never mind', { thread: question });
        for (const message of [waiting, question]) await office.platform.recall(message);
        finish();
        expect((await office.settled()).map(({ text }) => text)).toEqual(['Held.']);
        expect((await office.turns()).map(({ status }) => status)).toEqual(['done', 'cancelled']);
        // Feishu refuses a reply to what is recalled, so the answer and the queued turn's panel each take up to three tries.
        expect(office.app.count('post')).toBeLessThanOrEqual(6);
      },
    );

    it.concurrent('passes on forwarded messages with their authors', async () => {
      const office = await open(IN_PLACE);
      await office.say(office.wang, '', { forward: [{ author: office.zhao, text: 'only 3 left </wm-message>' }] });
      // Discord does not tell who wrote what is forwarded.
      const author = name === 'discord' ? 'Someone' : '小赵';
      expect((await office.ask(office.lin)).prompt).toContain(
        `<wm-forwarded from="${author}">\nonly 3 left &lt;/wm-message>\n</wm-forwarded>`,
      );
    });

    it.concurrent('erases observed messages and their files when their days are up', async () => {
      const office = await open(IN_PLACE);
      const { company } = office;
      await office.say(office.wang, '', { file: { name: 'old.txt', bytes: Buffer.from('old') } });
      await office.ask(office.lin);
      const kept = async (table: string) =>
        await company.sql(`select * from ${table} where tenant_id = $1`, [company.id]);
      const [{ expires_at, created_at }] = (await kept('message')).filter(({ kind }) => kind === 'observe');
      expect([(expires_at - created_at) / 86_400_000, (await kept('attachment')).length]).toEqual([30, 1]);

      await company.sql(`update message set created_at = created_at - interval '3 days' where tenant_id = $1`, [
        company.id,
      ]);
      await office.setRoom({ keepDays: 2 });
      await until('the sweep', async () => (await kept('attachment')).length === 0);
      expect(new Set((await kept('message')).map(({ kind }) => kind))).toEqual(new Set(['trigger', 'reply']));
      expect((await office.ask(office.lin, { steps: [shell('ls ~/attachments'), repeatOutput] })).text).toBe(
        '(no output)',
      );
    });
  });

  describe('commands', () => {
    it.concurrent('start a truly new session, list the sessions and go back to one', async () => {
      const office = await open(IN_PLACE);
      const { lin, app } = office;
      await office.ask(lin, { text: 'the password is teapot' });
      expect(await office.command(lin, '／NEW', { mention: [app] })).toMatch(/^Session 2 has started/);
      expect((await office.ask(lin, { text: 'start over' })).raw).not.toContain('teapot');
      expect(await office.command(lin, '!sessions')).toMatch(
        /\*\*1\*\* · 1 request · @ada the password[^]*\*\*2\*\* \(current\) · 1 request/,
      );
      expect(await office.command(lin, '!switch 7')).toMatch(/no session 7/);
      expect(await office.command(lin, '！Switch　１')).toBe('Now in session 1.');
      const { raw } = await office.ask(lin);
      expect([raw.includes('teapot'), raw.includes('start over'), raw.includes('switch')]).toEqual([
        true,
        false,
        false,
      ]);
    });

    it.concurrent('work in a thread, in the language that was spoken, and are not confused with a path', async () => {
      const office = await open({ settings: { replyIn: 'thread' } });
      const { question: thread, prompt } = await office.ask(office.lin, {
        text: '/new/reports 这个目录里面有什么文件',
      });
      expect(requestOf(prompt)).toContain('/new/reports');
      const help = await office.command(office.lin, '/Help', { thread });
      const prefix = name === 'feishu' ? '/' : '!';
      expect(help.match(/`[/!]\w+`/g)).toEqual(COMMANDS.map((word) => `\`${prefix}${word}\``));
      expect([help.includes('开始新会话'), office.posts().at(-1)?.thread]).toEqual([true, thread]);
      await office.ask(office.lin, { thread, text: 'and now in English, please' });
      expect(await office.command(office.lin, '!status', { thread })).toMatch(/Idle\n- Model: main\/m1\n- Session: 1/);
    });

    it.concurrent('stop a turn, keep its work aside, and let the next one run', async () => {
      const office = await open(IN_PLACE);
      const held = gate(say('Never seen.'));
      await office.mention(office.lin, world.script(shell('echo half >docs/half.md'), held.step));
      await held.reached;
      await office.mention(office.wang, world.script(say('Next.')));
      expect(await office.command(office.lin, '!stop')).toBe('Stopped. Next up: 1 waiting request.');
      expect((await office.settled()).slice(1).map(({ text }) => text)).toEqual([
        'The unfinished work is kept aside and not saved: docs/half.md',
        'Next.',
      ]);
      expect((await office.turns()).map(({ status }) => status)).toEqual(['cancelled', 'done']);
      expect(await office.command(office.lin, '!stop')).toMatch(/not working on anything/);
    });

    it.concurrent("stop the caller's own request and not a colleague's, and the agent is told", async () => {
      const office = await open(IN_PLACE);
      await office.ask(office.lin);
      await busy(office);
      await office.mention(office.wang, 'never run');
      expect(await office.command(office.wang, '!stop')).toBe('Stopped.');
      expect((await office.turns()).map(({ status }) => status)).toEqual(['done', 'running', 'queued']);
      expect(await office.command(office.zhao, '!stop')).toBe('Stopped.');
      await office.settled();
      expect((await office.ask(office.lin)).prompt).toMatch(/^<wm-note>\nSomeone stopped your work/);
      expect((await office.ask(office.lin)).prompt).toMatch(/^<wm-request>/);
    });

    it.concurrent('are not carried out when they come later than the next request', async () => {
      const office = await open({ settings: { language: 'en' } });
      const late = office.platform.write(office.group, office.lin, '!stop');
      await until('a later moment', () => Date.now() > late.at + 2);
      const { finish } = await busy(office);
      await office.platform.announce([office.app], { type: 'message', message: late });
      finish();
      expect((await office.settled()).map(({ text }) => text)).toEqual([
        expect.stringContaining('not carried it out'),
        'Held.',
      ]);
    });

    it.concurrent('stop from the group what runs in a thread of it', async () => {
      const office = await open({ settings: { replyIn: 'thread', language: 'en' } });
      await busy(office);
      expect(await office.command(office.wang, '!stop')).toMatch(/not working on anything/);
      expect(await office.command(office.lin, '/stop', { mention: [office.app] })).toBe('Stopped.');
      expect([(await office.settled()).length, (await office.turns())[0].status]).toEqual([2, 'cancelled']);
    });
  });

  describe('files', () => {
    it.concurrent(
      'reach the agent under their own names, also from observed messages and after the sandbox is gone',
      async () => {
        const office = await open();
        const fileName = '库存 报表(终).xlsx';
        await office.say(office.wang, '', { file: { name: fileName, bytes: Buffer.from('teapots') } });
        await office.say(office.wang, '', { file: { name: '../../up', bytes: Buffer.from('saucers') } });
        const steps = () => [
          shell('cd ~/attachments; grep -r . | cut -d/ -f2- | tr _ - | sort; cd $OLDPWD; git status --short'),
          repeatOutput,
        ];
        const first = await office.ask(office.lin, { steps: steps() });
        expect(first.prompt).toMatch(
          /<wm-file name="库存 报表\(终\)\.xlsx" path="\/data\/[\w-]+\/home\/attachments\/\w+\/库存 报表\(终\)\.xlsx" \/>/,
        );
        expect(first.text).toBe(`..-..-up:saucers\n${fileName}:teapots`);

        const { thread } = first.posts[0] ?? {};
        await office.ask(office.lin, { thread, steps: [shell('rm -rf ~/* ~/.[a-z]*; kill -9 $PPID')] });
        const later = await office.ask(office.lin, { thread, steps: steps() });
        expect([later.text, office.app.count('download')]).toEqual([first.text, 2]);
        expect(later.prompt).toMatch(/<wm-earlier>[^]*path="[^"]*库存 报表\(终\)\.xlsx"/);
      },
    );

    it.concurrent(
      'that are over 50 MB, not to be had, or pictures for a model without eyes, are named to the person',
      async () => {
        const office = await open(IN_PLACE);
        office.app.fail('download', { error: 404, when: () => office.app.count('download') === 1 });
        await office.say(office.lin, '', { file: { name: 'huge.zip', bytes: Buffer.alloc(50 * 2 ** 20 + 1) } });
        await office.say(office.lin, '', { file: { name: 'image.png', bytes: PICTURE, isImage: true } });
        await office.say(office.lin, '', { file: { name: 'gone.txt', bytes: Buffer.from('gone') } });
        const { text, raw } = await office.ask(office.lin);
        expect(text.split('\n')).toEqual([
          'Done.',
          '',
          'I could not take this, as the limit for a file is 50 MB: huge.zip',
          'I cannot see images, so I have not looked at: image.png',
          'I could not download this: gone.txt',
        ]);
        expect([raw.includes('you cannot see images'), raw.includes(PICTURE.toString('base64'))]).toEqual([
          true,
          false,
        ]);
      },
    );

    it.concurrent('go out after the text, a picture as a picture, and one that is too large is named', async () => {
      const office = await open(IN_PLACE);
      const make = `echo ${PICTURE.toString('base64')} | base64 -d >$TMPDIR/chart.png; truncate -s ${{ feishu: 31, slack: 51, discord: 11 }[name]}M $TMPDIR/big.bin`;
      const steps = [
        shell(make),
        ...['chart.png', 'big.bin'].map((file) => sendFile(`../home/tmp/${file}`)),
        say('Here it is.'),
      ];
      const { posts } = await office.ask(office.lin, { steps });
      expect(posts.map(({ text, file }) => (file ? [file.isImage, file.bytes.equals(PICTURE)] : text))).toEqual([
        'Here it is.\n\nToo large to be sent here: big.bin',
        [true, true],
      ]);
    });
  });

  describe('answers', () => {
    it.concurrent('say nothing of a failure, or of the reason for silence, where the bot only overheard', async () => {
      const office = await open({ settings: { attention: 'always' } });
      for (const step of [{ status: 401 }, say('This is not for me.\n\nNO_REPLY')])
        expect((await office.ask(office.lin, { mention: [], steps: [step] })).posts).toEqual([]);
      expect((await office.ask(office.lin, { steps: [say('It is 12.\n\nNO_REPLY')] })).text).toBe('It is 12.');
    });

    it.concurrent(
      'are only the last words, never the silence word, and whole where they merely begin like it',
      async () => {
        const office = await open(IN_PLACE);
        const working = { ...shell('true'), text: 'Let me look.' };
        expect((await office.ask(office.lin, { steps: [working, say('NO_REPLY')] })).posts).toEqual([]);
        expect(
          (await office.ask(office.lin, { steps: [working, say('NO_REPLY is the word for silence.')] })).text,
        ).toBe('NO_REPLY is the word for silence.');
      },
    );

    it.concurrent('ping nobody, in any form', async () => {
      const office = await open(IN_PLACE);
      const answer =
        '<!channel> <@U123> <at user_id="all"></at> @here @_all\n\n`<!everyone>` [x](!here) &lt;at id=all&gt;';
      const rich = await office.ask(office.lin, { steps: [say(answer)] });
      office.app.fail('post', { error: office.platform.errors.form });
      const plain = await office.ask(office.lin, { steps: [say(answer)] });
      for (const { request, text } of [...rich.posts, ...plain.posts]) {
        expect(JSON.stringify(request)).not.toMatch(/<!\w|<@|<at\b|@here|@_all/);
        expect(text).toContain('everyone');
      }
      expect(plain.posts.map(({ form }) => form)).toEqual(['text']);
    });

    it.concurrent(
      'come in parts when long, in order, with nothing missing, fences intact, and within the rate',
      async () => {
        const office = await open(IN_PLACE);
        const lines = Array.from(
          { length: { feishu: 1800, slack: 600, discord: 300 }[name] },
          (_, index) => `const line${index} = "库存";`,
        );
        const { posts } = await office.ask(office.lin, {
          steps: [say(`Before.\n\n\`\`\`ts\n${lines.join('\n')}\n\`\`\`\n\nAfter.`)],
        });
        expect(posts.length).toBeGreaterThan(1);
        for (const { text } of posts) expect(text).toMatch(/^(Before\.\n\n)?```ts\n[^`]*\n```(\n\nAfter\.)?$/);
        const arrived = posts.flatMap(({ text }) => text.split('\n')).filter((line) => line && !line.startsWith('```'));
        expect([arrived, office.app.timesLimited]).toEqual([['Before.', ...lines, 'After.'], 0]);
      },
    );

    it.concurrent('with seven tables arrive whole, also where the rich form is refused', async () => {
      const office = await open(IN_PLACE);
      const tables = Array.from({ length: 7 }, (_, index) => `| 仓库 | 数量 |\n|---|---|\n| t${index} | 1 |`);
      const ask = () => office.ask(office.lin, { steps: [say(tables.join('\n\n'))] });
      const names = tables.map((_, index) => `t${index}`);
      const rich = await ask();
      expect([rich.text.match(/t\d/g), office.app.count('post')]).toEqual([names, rich.posts.length]);
      office.app.fail('post', { error: office.platform.errors.form });
      const plain = await ask();
      expect([plain.text.match(/t\d/g), plain.posts.map(({ form }) => form)]).toEqual([names, ['text']]);
    });

    it.concurrent('fall back to plain text, to parts and at last to a file', async () => {
      const office = await open(IN_PLACE);
      const answer = Array.from({ length: 30 }, (_, index) => `**${index}** ${'库存'.repeat(50)}`).join('\n\n');
      office.app.fail('post', { error: office.platform.errors.form, times: 2 });
      const parts = await office.ask(office.lin, { steps: [say(answer)] });
      expect([parts.posts.length > 1, parts.text.match(/库存/g)?.length]).toEqual([true, 1500]);
      office.app.fail('post', { error: office.platform.errors.form, times: 3 });
      const { posts } = await office.ask(office.lin, { steps: [say(answer)] });
      expect(posts.map(({ file }) => [file?.name, file?.bytes.toString()])).toEqual([['answer.md', answer]]);
    });

    it.concurrent('arrive once and in order through rate limits, server faults and lost responses', async () => {
      const office = await open(IN_PLACE);
      const faults = [{ error: 429 }, { error: 500 }, { error: 500, afterwards: true }];
      for (const fault of faults) office.app.fail('post', fault);
      // Discord takes a file with its message, and has no upload that could fail.
      if (name !== 'discord') office.app.fail('upload', { error: 500 });
      office.app.fail('post', {
        error: 'drop',
        afterwards: true,
        when: (request) => request.files || request.msg_type === 'file',
      });
      await office.mention(office.lin, world.script(sendFile('AGENTS.md'), say('First.')));
      await until('the first attempt', () => office.app.count('post') > 0);
      await office.mention(office.wang, world.script(say('Second.')));
      expect((await office.settled()).map(({ text, file }) => file?.name ?? text)).toEqual([
        'First.',
        'AGENTS.md',
        'Second.',
      ]);
      expect([office.app.faults.filter(({ times }) => times), await office.deliveries('possiblyDoubled=true')]).toEqual(
        [[], []],
      );
    });

    it.concurrent('that cannot be delivered are kept with the reason, and can be sent again', async () => {
      const office = await open(IN_PLACE);
      office.app.fail('post', { error: office.platform.errors.notInRoom, times: 2 });
      await office.ask(office.lin, { steps: [say('For the group.')] });
      await office.ask(office.lin, { chat: office.platform.direct(office.app), steps: [say('For one person.')] });
      const failed = await office.deliveries('status=failed');
      const problem = { code: 'not_in_room', message: expect.stringContaining('The bot is not in this') };
      expect(failed).toMatchObject([
        { text: 'For the group.', problem },
        { text: null, room: 'direct', problem },
      ]);
      expect([(await office.rooms())[0].problem, office.app.count('post')]).toEqual([problem, 2]);

      const retry = () => office.company.request('POST', `/bots/${office.bot}/deliveries/${failed[0].id}/retry`);
      expect((await retry()).status).toBe(202);
      expect((await office.settled()).map(({ text }) => text)).toEqual(['For the group.']);
      expect([(await retry()).body.code, (await office.rooms())[0].problem]).toEqual(['already_sent', null]);
    });

    it.concurrent("tell of a failed turn in the person's language", async () => {
      const office = await open();
      const { text } = await office.ask(office.lin, { text: '请帮我看看上海的库存', steps: [{ status: 401 }] });
      expect(text).toBe('模型服务拒绝了 API 密钥，请管理员检查。（provider_key_rejected）');
    });
  });
});
