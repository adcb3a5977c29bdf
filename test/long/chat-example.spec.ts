import { repeatOutput, say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { modelNamed } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { PICTURE } from '../support/picture.js';
import { useWorld } from '../support/world.js';

describe.each(sandboxes().slice(0, 1))('a chat with OpenCode under %s', (sandbox) => {
  const world = useWorld(sandbox);
  const PLAN = 'deliverables/补货计划.csv';

  it.each([
    ['feishu', 'webhook'],
    ['feishu', 'socket'],
    ['slack', 'webhook'],
    ['slack', 'socket'],
  ] as const)('reads the room on %s by %s, and ends with a reply and a file', async (platform, transport) => {
    const office = await world.office(platform, transport, { bot: { runtime: 'opencode' } });
    const { lin, wang, zhao, app } = office;
    const callsBefore = world.model.requests.length;
    await office.say(lin, '上海库存最近很低');
    await office.say(wang, '昨天有促销');
    await office.say(zhao, '调拨还没到');
    expect([world.model.requests.length, await office.turns()]).toEqual([callsBefore, []]);

    const steps = [shell(`echo 上海,120 >${PLAN}`), sendFile(PLAN), say('建议给上海**补货**。')];
    const first = await office.ask(lin, { text: '帮忙看看', steps });
    expect(first.prompt).toMatch(
      /from="小林" at="20[^]*上海库存最近很低[^]*from="小王"[^]*昨天有促销[^]*from="小赵"[^]*调拨还没到[^]*<wm-request>\n<wm-message from="小林"[^]*@ada 帮忙看看/,
    );
    expect(first.posts.map(({ text, file }) => [text, file?.name, file?.bytes.toString()])).toEqual([
      [`建议给上海**补货**。\n\n已保存到工作区：${PLAN}`, undefined, undefined],
      ['', '补货计划.csv', '上海,120\n'],
    ]);
    expect(app.reactedTo).toEqual(new Set([first.question]));

    // A warm agent keeps its tools.
    const { thread } = first.posts[0] ?? {};
    const second = await office.ask(lin, { text: '再发一次', thread, steps: [sendFile(PLAN), say('好的。')] });
    expect(second.prompt).not.toMatch(/上海库存|促销|调拨/);
    expect(second.raw).toContain('调拨还没到');
    expect(second.posts.map(({ text, file }) => file?.name ?? text)).toEqual(['好的。', '补货计划.csv']);
  });

  it('shows images to a model that takes them, and lets the default tier read what was attached', async () => {
    const office = await world.office('feishu', 'webhook', { bot: { runtime: 'opencode', tier: 'allowlist' } });
    await office.company.patch('/providers/main', { models: [{ ...modelNamed('m1'), images: true }] });
    await office.say(office.wang, '', { file: { name: '库存.csv', bytes: Buffer.from('teapot,2') } });
    const read = ({ raw }) => use('read', { filePath: /path=\\"([^"]*库存\.csv)/.exec(raw)?.[1] });
    const { raw, text } = await office.ask(office.lin, {
      file: { name: 'shelf.png', bytes: PICTURE, isImage: true },
      steps: [read, repeatOutput],
    });
    expect(raw).toContain(`data:image/png;base64,${PICTURE.toString('base64')}`);
    expect(text).toContain('teapot,2');

    const refusePictures = (request) => (request.raw.includes('data:image') ? { status: 400 } : say('Without it.'));
    const refused = await office.ask(office.lin, {
      text: 'and what is this?',
      file: { name: 'odd.png', bytes: PICTURE },
      steps: [refusePictures],
    });
    expect(refused.text).toBe('Without it.\n\nI cannot see images, so I have not looked at: image.png');
  });
});
