import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import type { Doc } from '../stand-ins/chat/feishu-drive.js';
import type { Person } from '../stand-ins/chat/platform.js';
import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import type { Office } from '../support/office.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
let office: Office;
let feishu: FeishuStandIn;

beforeEach(async () => {
  office = await world.office('feishu', 'webhook', { bot: { template: 'knowledge-desk', remembers: false } });
  feishu = office.platform as FeishuStandIn;
});

const at = (tail = '') => `/workspaces/${office.bot}/knowledge${tail}`;
const search = async (q: string) => (await office.company.get(at(`/search?q=${encodeURIComponent(q)}`))).items;
const shared = (doc: Doc) => feishu.drive.add({ apps: [office.app], ...doc });
const files = async () =>
  (
    await office.company.git(
      office.bot,
      '-c',
      'core.quotePath=false',
      'ls-tree',
      '-r',
      '--name-only',
      'main',
      'knowledge/',
    )
  )
    .split('\n')
    .slice(1);

/** Resolves with what the agent was told. */
async function read(person: Person, url: string) {
  let told = '';
  const note = ({ toolOutput }) => ((told = toolOutput), say('Done.'));
  await office.ask(person, { steps: [use('workmate_read_document', { url }), note] });
  return told;
}

async function synced(id: string, isAgain = true) {
  if (isAgain) await office.company.post(at(`/sources/${id}/sync`));
  return until('the sync', async () =>
    (await office.company.get(at('/sources'))).items.find((each) => each.id === id && !each.isSyncing),
  );
}

it('searches in English and Chinese, best first, however the files came and went', async () => {
  const { company, bot } = office;
  await company.putFile(
    bot,
    'knowledge/travel.md',
    '# Hotels\nHotels are reimbursed up to 90 euros.\n# 交通\n高铁二等座可以报销，打车需要发票。\n',
  );
  await company.putFile(
    bot,
    'knowledge/canteen.txt',
    `\uFEFF${'The canteen is beside the hotel. '.repeat(3)}食堂的猫叫年糕。`,
  );
  await company.putFile(bot, 'knowledge/logo.png', 'x');
  await company.putFile(bot, 'knowledge/old.docx', 'x');
  expect(await search('reimbursement for a HOTEL')).toMatchObject([
    { path: 'knowledge/travel.md', place: 'Hotels', url: `/workspaces/${bot}/file?path=knowledge%2Ftravel.md` },
    { path: 'knowledge/canteen.txt' },
  ]);
  expect(await search('打车能报销吗？')).toMatchObject([{ place: '交通' }]);
  expect(await search('猫')).toMatchObject([{ path: 'knowledge/canteen.txt' }]);
  expect(await search('the')).toEqual([]);
  expect(await company.get(at())).toMatchObject({
    readFiles: 2,
    problems: [{ path: 'knowledge/old.docx', problem: 'no_toolbox' }, { problem: 'unsupported' }],
  });

  await company.ask(
    bot,
    world.script(shell('rm knowledge/travel.md; echo Parking is free > knowledge/cars.md'), say('Done.')),
  );
  const { reply } = await company.ask(
    bot,
    world.script(use('workmate_search_knowledge', { query: 'parking 报销' }), repeatOutput),
  );
  expect(reply.match(/file="[^"]*"/g)).toEqual(['file="knowledge/cars.md"']);
  expect(reply).toContain('knowledge/old.docx: Reading it needs the Python toolbox');
});

it('opens a document only for someone whom its sharing covers', async () => {
  const { lin, wang, zhao, group } = office;
  const { drive } = feishu;
  drive.chatMembers.set(group, [...Array.from({ length: 120 }, (_, number) => feishu.person(`Member ${number}`)), lin]);
  drive.departments.set(lin, ['od-payroll', 'od-finance']);
  drive.userGroups.set(lin, ['g-leads']);
  const wiki = shared({ type: 'space', title: 'HR', readers: [lin, wang] });
  const sharings: Partial<Doc>[] = [
    { owner: lin },
    { readers: [zhao, lin] },
    { readers: [feishu.group('without the bot'), group] },
    { readers: [{ department: 'od-finance' }] },
    { readers: [{ userGroup: 'g-leads' }] },
    { parent: wiki, readers: [lin] },
  ];
  for (const [index, sharing] of sharings.entries()) {
    const { url, token } = shared({ type: 'docx', title: 'Salaries', text: `secret-${index}`, ...sharing });
    expect(await read(wang, url)).toMatch(/^The person who asked may not read this(?![^]*(Salaries|secret-))/);
    expect(drive.reads).not.toContain(token);
    expect(await read(lin, `[Salaries](${url}?from=from_copylink#part)`)).toMatch(
      new RegExp(`Not everyone[^]*secret-${index}`),
    );
  }
  const page = shared({ type: 'docx', title: 'Leave', text: '18 days', parent: wiki });
  expect([await read(wang, page.url), await read(zhao, page.url)]).toEqual([
    expect.stringContaining('18 days'),
    expect.stringContaining('may not read'),
  ]);
});

it('reads sheets, Bases and files, and says how to share what the bot cannot open', async () => {
  const { lin } = office;
  const open = { isOpenToCompany: true };
  const rows = [
    ['品名', '库存'],
    [
      [
        { type: 'text', text: '咖啡' },
        { type: 'url', text: '豆', link: 'https://shop.example' },
      ],
      -3,
    ],
  ];
  const sheet = shared({
    type: 'sheet',
    title: '库存',
    sheets: [
      { title: '三月', rows },
      { title: 'Old', rows: [['hidden']], hidden: true },
    ],
    ...open,
  });
  expect(await read(lin, sheet.url)).toBe(
    `<wm-document title="库存" link="${sheet.url}">\n## 三月\n\n\`\`\`csv\n"品名","库存"\n"咖啡豆 (https://shop.example)",-3\n\`\`\`\n\n</wm-document>`,
  );

  const record = {
    Task: [{ type: 'text', text: 'Count' }],
    Due: Date.parse('2026-03-01T00:00+08:00'),
    Who: [{ name: '小林' }, { name: '小王' }],
  };
  const tables = [
    { name: 'Tasks', fields: { Task: 1, Due: 5, Who: 11 }, records: Array.from({ length: 600 }, () => record) },
  ];
  const base = shared({ type: 'bitable', title: 'Plan', tables, ...open });
  const lines = ({ toolOutput }) =>
    shell(`grep -c '^"Count","2026-03-01","小林, 小王"$' ${/\/\S+Plan\.md/.exec(toolOutput)?.[0]}`);
  expect(
    (await office.ask(lin, { steps: [use('workmate_read_document', { url: base.url }), lines, repeatOutput] })).text,
  ).toBe('600');
  expect(
    await read(lin, shared({ type: 'bitable', title: 'Pay', tables, isAdvanced: true, readers: [lin], ...open }).url),
  ).toContain('advanced permissions');
  expect(await read(lin, shared({ type: 'file', title: 'a.pdf', bytes: Buffer.from('x'), ...open }).url)).toMatch(
    /which is at \S+\/a\.pdf/,
  );

  expect(await read(lin, feishu.drive.add({ type: 'docx', title: 'Unshared', ...open }).url)).toMatch(
    /has not been shared with the app.*添加文档应用/,
  );
  expect(await read(lin, 'https://example.com/page')).toContain('no link to a Feishu document');
  office.app.missingScopes.add('sheets:spreadsheet:readonly');
  expect(await read(lin, sheet.url)).toContain('lacks the scope sheets:spreadsheet:readonly');
});

it("lets nothing of a restricted document reach the group's next turn", async () => {
  const { lin, wang } = office;
  const open = shared({ type: 'docx', title: 'Leave', text: 'days-18', isOpenToCompany: true });
  const closed = shared({ type: 'docx', title: 'Salaries', text: 'pay-9000', owner: lin });
  async function foundByWang(word: string) {
    let onDisk = '';
    // The word itself must not get into the session.
    const look = shell(`grep -rlas "$(echo ${btoa(word)} | base64 -d)" "$HOME" /tmp . | wc -l`);
    const steps = [look, ({ toolOutput }) => ((onDisk = toolOutput), say('Done.'))];
    const { raw } = await office.ask(wang, { steps });
    return { inContext: raw.includes(word), onDisk: parseInt(onDisk) > 0 };
  }
  expect(await read(lin, open.url)).toContain('days-18');
  expect(await foundByWang('days-18')).toEqual({ inContext: true, onDisk: true });
  expect(await read(lin, closed.url)).toContain('pay-9000');
  expect(await foundByWang('pay-9000')).toEqual({ inContext: false, onDisk: false });
});

it('holds the work of a private group once it has read a restricted document', async () => {
  office.group.isPrivate = true;
  const { url } = shared({ type: 'docx', title: 'Salaries', text: 'High', owner: office.lin });
  const steps = [use('workmate_read_document', { url }), shell('echo High > docs/pay.md'), say('Done.')];
  expect((await office.ask(office.lin, { steps })).text).toContain('docs/pay.md');
  expect(await office.company.file(office.bot, 'docs/pay.md')).toBeUndefined();
});

it('keeps a wiki in step, removals included, and removes nothing in an outage', async () => {
  const { company, bot, app } = office;
  const { drive } = feishu;
  const wiki = shared({ type: 'space', title: '员工手册' });
  const travel = drive.add({ type: 'docx', title: '差旅', text: '住宿每晚六百元', parent: wiki });
  const below = (title: string, type: Doc['type'] = 'docx') =>
    drive.add({ type, title, text: 'Words', parent: travel });
  const [twin] = [below('a/b'), below('A/B'), below('AGENTS'), below('../up')];
  // More than a page of them, which cost no download.
  for (let number = 0; number < 55; number++) below(`Map ${number}`, 'mindnote');
  const last = below('Last');

  const { id } = await company.post(at('/sources'), { url: ` ${wiki.url}?ccm_open_type=lark_wiki ` });
  expect(await synced(id, false)).toMatchObject({ documents: 6, problem: null, folder: 'knowledge/员工手册' });
  expect((await files()).map((path) => path.replace(/\(\w+\)/, '(…)'))).toEqual(
    ['差旅.md', '差旅/A_B (…).md', '差旅/Last.md', '差旅/_AGENTS.md', '差旅/_up.md', '差旅/a_b (…).md'].map(
      (path) => `knowledge/员工手册/${path}`,
    ),
  );
  expect(await search('住宿')).toMatchObject([{ url: travel.url }]);

  await company.putFile(bot, 'knowledge/员工手册/own.md', 'Not a copy');
  drive.edit(travel, { text: '住宿每晚八百元' });
  for (const item of [twin, last]) drive.items.delete(item);
  app.fail('document', { error: 131001, when: ({ path }) => path.endsWith('/nodes') });
  expect((await synced(id)).problem).toContain('131001');
  expect(await files()).toHaveLength(7);
  drive.reads.length = 0;
  await synced(id);
  expect(await files()).toHaveLength(5);
  expect(drive.reads).toHaveLength(2);
  expect(await search('住宿')).toMatchObject([{ text: expect.stringContaining('八百元') }]);

  wiki.apps = [];
  expect((await synced(id)).problem).toContain('has not been shared');
  expect([await files(), await search('住宿')]).toEqual([['knowledge/员工手册/own.md'], []]);
});

it("goes on past a folder's bad files, and takes its copies away with it", async () => {
  const { company } = office;
  const folder = shared({ type: 'folder', title: 'Policies' });
  const file = (title: string, bytes: Buffer) => feishu.drive.add({ type: 'file', title, bytes, parent: folder });
  file('huge.pdf', Buffer.alloc(51 * 2 ** 20));
  file('keys.txt', Buffer.from(company.key));
  const flaky = file('flaky.md', Buffer.from('Later'));
  file('leave.md', Buffer.from('Eighteen days'));
  office.app.fail('document', { error: 1061001, when: ({ path }) => path.includes(flaky.token) });
  const { id } = await company.post(at('/sources'), { url: folder.url });
  await synced(id, false);
  expect(await files()).toEqual(['knowledge/Policies/leave.md']);
  expect((await company.get(at())).problems.map(({ problem }) => problem)).toEqual([
    'unavailable',
    'too_large',
    'secret_in_file',
  ]);
  expect((await synced(id)).documents).toBe(2);

  const codeOf = async (url: string) => (await company.request('POST', at('/sources'), { url })).body.code;
  expect(await codeOf(folder.url)).toBe('source_exists');
  expect(await codeOf(flaky.url)).toBe('invalid_link');
  expect(await codeOf(feishu.drive.add({ type: 'folder', title: 'Unshared' }).url)).toBe('document_closed');
  await company.ok('DELETE', at(`/sources/${id}`));
  await until('the copies to go', async () => (await files()).length === 0);
});
