import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { repeatOutput, say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { Forge } from '../stand-ins/outside/forge.js';
import { useSites } from '../stand-ins/outside/site.js';
import type { Company } from '../support/company.js';
import { sandboxes, scratchFolder } from '../support/installation.js';
import { Office } from '../support/office.js';
import { useOpenWorld } from '../support/outside.js';
import { ensureStockedBase, ensureToolbox, makeSamples } from '../support/toolbox.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

/** Real OpenCode, and nothing but the template's settings. */
const asTemplate = (template: string) => ({ template, runtime: undefined, tier: undefined, role: undefined });
const python = (code: string) => shell(`python3 - <<'EOF'\n${code}\nEOF`);
/** The examples of a skill, as a model would copy them. */
const examplesOf = (skill: string) =>
  Array.from(
    readFileSync(fromRoot(`templates/bots/${skill}/SKILL.md`), 'utf8').matchAll(/```python\n([^`]*)```/g),
    ([, code]) => code,
  );

const STOCK =
  '品名,库存,日均销量,盘点日期\n咖啡豆,1200,150.5,2026-03-01\n纸杯,300,80,2026-03-02\n燕麦奶,45,12.25,2026-03-15\n';
const SAVED_AS =
  'clean.csv gbk.csv bom.csv unicode.txt titled.csv german.csv typed.csv american.csv units.csv web.xls old.xls sheets.xlsx'.split(
    ' ',
  );

const folder = scratchFolder();
const settings = { WORKMATE_TOOLBOX: 'true', WORKMATE_SANDBOX_BASE_IMAGE: '' };
let sample: (name: string) => Buffer;
let hostPython: string;

beforeAll(async () => {
  hostPython = ensureToolbox();
  sample = makeSamples(hostPython, folder);
  if (sandboxes().includes('docker')) settings.WORKMATE_SANDBOX_BASE_IMAGE = await ensureStockedBase();
}, 1_800_000);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describe.each(sandboxes())('under %s', (sandbox) => {
  const { world, tls, run } = useOpenWorld(sandbox, settings);
  const site = useSites();
  const putSamples = async (company: Company, bot: string, into: string, names: string[]) => {
    for (const name of names) await company.putFile(bot, `${into}/${name}`, sample(name));
  };

  it('makes a restock plan and a chart of a spreadsheet posted in a Feishu group, and asks nobody', async () => {
    const office = await world.office('feishu', 'socket', { bot: asTemplate('analyst') });
    await office.say(office.lin, '', { file: { name: '三月库存.xlsx', bytes: sample('stock-sheets.xlsx') } });
    const [reading, writing] = examplesOf('analyst/skills/spreadsheets');
    const plan =
      'plan = stock.assign(补货量=(stock["日均销量"] * 14 - stock["库存"]).round()).sort_values("补货量", ascending=False)';
    let printed = '';
    const { raw, posts } = await office.ask(office.lin, {
      text: '按两周的销量做个补货计划',
      steps: [
        use('skill', { name: 'spreadsheets' }),
        ({ raw }) =>
          python(
            [
              `path = "${/\/data\/[^"\\]*三月库存\.xlsx/.exec(raw)?.[0]}"`,
              reading,
              plan,
              writing,
              ...examplesOf('analyst/skills/charts'),
              'print("drawn")',
            ].join('\n'),
          ),
        ({ toolOutput }) => ((printed = toolOutput), sendFile('deliverables/补货计划.xlsx')),
        sendFile('deliverables/补货量.png'),
        say('咖啡豆最需要补货。'),
      ],
    });
    expect(raw).toContain('You are the analyst');
    // Matplotlib would warn of each character that it has no glyph for.
    expect(printed.trim()).toBe('drawn');
    const [book, chart] = posts.flatMap(({ file }) => file ?? []);
    expect([book.name, chart.isImage]).toEqual(['补货计划.xlsx', true]);
    const code = 'import io, sys, pandas; print(*pandas.read_excel(io.BytesIO(sys.stdin.buffer.read()))["补货量"])';
    expect(execFileSync(hostPython, ['-c', code], { input: book.bytes, encoding: 'utf8' })).toBe('907 820 126\n');
    expect((await office.company.get('/approvals')).items).toEqual([]);
    expect(await office.company.holds(office.bot)).toEqual([]);
    if (process.env.SCREENSHOTS) {
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      writeFileSync(join(process.env.SCREENSHOTS, `chart-${sandbox}.png`), chart.bytes);
    }
  });

  it('reads a table alike however it was saved, and names what it cannot read or has to ask', async () => {
    const company = await world.company();
    const bot = await company.lightBot({ template: 'analyst' });
    const bad = [
      'locked.xlsx',
      'cut.xlsx',
      'bomb.xlsx',
      'empty.csv',
      'doubtful.csv',
      'short-gbk.csv',
      'short-utf8.csv',
    ];
    await putSamples(company, bot, 'docs', [...SAVED_AS.map((name) => `stock-${name}`), ...bad]);
    const code = `import json
from tools.tables import read_tables
first = lambda name: next(iter(read_tables("docs/stock-" + name).values()))
print(json.dumps({name: first(name).to_csv(index=False, float_format="%g") for name in ${JSON.stringify(SAVED_AS)}}))`;
    const { reply } = await company.ask(bot, world.script(python(code), repeatOutput));
    expect(JSON.parse(reply)).toEqual(Object.fromEntries(SAVED_AS.map((name) => [name, STOCK])));

    const look = shell(
      `for name in stock-sheets.xlsx ${bad.join(' ')}; do python3 -m tools.tables docs/$name 2>&1; done`,
    );
    const shown = (await company.ask(bot, world.script(look, repeatOutput))).reply;
    for (const words of [
      'Row 7 is left out: 合计 | 1545',
      '品名,销量 一月,销量 二月\n咖啡豆,4400,4600',
      'locked.xlsx is protected by a password',
      'cut.xlsx is damaged',
      'bomb.xlsx is too large',
      'empty.csv holds no text',
      '007,"1,200",01/02/2026',
      'could be a thousand or a fraction',
      'either the day or the month',
    ])
      expect(shown).toContain(words);
    expect(shown.match(/王五,780/g)).toHaveLength(2);
  });

  it('writes Word and PDF as the skill shows, draws Chinese whatever font is asked for, and installs with pip', async () => {
    const company = await world.company();
    const bot = await company.lightBot({ template: 'analyst' });
    const simHei = `import logging, warnings, matplotlib.pyplot as plt
logging.disable(logging.WARNING); warnings.filterwarnings("error", ".*Glyph")
plt.rcParams["font.sans-serif"] = ["SimHei"]; plt.title("库存 −1"); plt.savefig("deliverables/a.png")`;
    const back =
      'from tools.text import parts_of\nprint(parts_of("deliverables/notice.pdf"), parts_of("deliverables/travel-in-march.docx")[0][0])';
    const { reply } = await company.ask(
      bot,
      world.script(python([...examplesOf('office/skills/documents'), simHei, back].join('\n')), repeatOutput),
    );
    expect(reply.split('\n')[0]).toBe("[('page 1', '三月差旅说明')] Travel in March");

    const wheel = `import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as wheel:
    wheel.writestr("greeting.py", "print('installed')")
    for name, text in {"METADATA": "Metadata-Version: 2.1\\nName: greeting\\nVersion: 1", "WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true", "RECORD": ""}.items():
        wheel.writestr("greeting-1.dist-info/" + name, text)`;
    const index = await site(({ url }, response) =>
      url.endsWith('.whl')
        ? response.end(execFileSync(hostPython, ['-c', wheel]))
        : response
            .writeHead(200, { 'content-type': 'text/html' })
            .end('<!DOCTYPE html><a href="/greeting-1-py3-none-any.whl">1</a>'),
    );
    expect((await company.patch(`/bots/${bot}/egress`, { hosts: [index.host] })).presets).toEqual(['pypi']);
    const install = `pip install -q --index-url ${index.url} --trusted-host ${index.host} greeting && python -m greeting`;
    expect((await run(company, bot, install)).reply).toMatch(/installed$/);
  });

  it('extracts the text of Office and PDF files, and names those that have none', async () => {
    const company = await world.company();
    const bot = await company.lightBot({ template: 'knowledge-desk' });
    const good = ['handbook.docx', 'travel.pdf', 'launch.pptx', 'stock-old.xls', 'notice-gbk.txt'];
    await putSamples(company, bot, 'knowledge', [
      'bomb.xlsx',
      'corrupt.docx',
      'locked.pdf',
      'locked.xlsx',
      'scan.pdf',
      ...good,
    ]);
    const at = `/workspaces/${bot}/knowledge`;
    const { readFiles, problems } = await until(
      'the reading',
      () => company.get(at).then((standing) => standing.isCurrent && standing),
      180_000,
    );
    expect([readFiles, ...problems.map(({ problem }) => problem)]).toEqual([
      5,
      'too_large',
      'corrupt',
      'password_protected',
      'password_protected',
      'scanned',
    ]);
    const best = async (q: string) => {
      const [{ path, place }] = (await company.get(`${at}/search?q=${encodeURIComponent(q)}`)).items;
      return `${path.replace('knowledge/', '')} ${place}`;
    };
    expect(await Promise.all(['replacing a laptop', '上海住宿多少钱', 'kiosk', '燕麦奶', '饺子'].map(best))).toEqual([
      'handbook.docx Equipment',
      'travel.pdf page 2',
      'launch.pptx slide 2',
      'stock-old.xls sheet 库存',
      'notice-gbk.txt ',
    ]);
  });

  it('answers from a synced wiki page with its link, and gives a person without access none of a document', async () => {
    const office = await world.office('feishu', 'socket', { bot: asTemplate('knowledge-desk') });
    const { drive } = office.platform as FeishuStandIn;
    const wiki = drive.add({ type: 'space', title: '员工手册', apps: [office.app] });
    drive.add({ type: 'file', title: '旧制度.pdf', bytes: sample('locked.pdf'), parent: wiki });
    const page = drive.add({ type: 'docx', title: '差旅制度', text: '上海的住宿标准为每晚六百元。', parent: wiki });
    const sources = `/workspaces/${office.bot}/knowledge/sources`;
    await office.company.post(sources, { url: wiki.url });
    await until('the sync', async () => (await office.company.get(sources)).items[0].syncedAt);
    let hits = '';
    const cite = ({ toolOutput }) =>
      say(`${/上海.*/.exec((hits = toolOutput))?.[0]}见[差旅制度](${/link="(.*?)"/.exec(toolOutput)?.[1]})`);
    const { text } = await office.ask(office.wang, {
      text: '去上海出差住宿能报多少？',
      steps: [use('workmate_search_knowledge', { query: '上海 住宿' }), cite],
    });
    expect(text).toBe(`上海的住宿标准为每晚六百元。见[差旅制度](${page.url})`);
    expect(hits).toContain('旧制度.pdf: It is protected by a password');

    const pay = drive.add({
      type: 'docx',
      title: '薪酬表',
      text: '年薪四十二万',
      owner: office.lin,
      apps: [office.app],
    });
    const steps = () => [use('workmate_read_document', { url: pay.url }), repeatOutput];
    expect((await office.ask(office.wang, { steps: steps() })).text).toContain('may not read this');
    expect(JSON.stringify(world.model.requests)).not.toMatch(/四十二万|薪酬表/);
    expect((await office.ask(office.lin, { steps: steps() })).text).toContain('年薪四十二万');
  });

  it('fixes a bug in a Slack thread, runs its tests, and opens and updates a pull request', async () => {
    const forge = await Forge.start(
      'github',
      {
        'package.json': '{"name":"shop","type":"module","scripts":{"test":"node --test"}}',
        'cart.js': 'export const total = (price, count) => price + count;\n',
        'cart.test.js':
          "import assert from 'node:assert';\nimport { total } from './cart.js';\nassert.equal(total(2, 3), 6);\n",
      },
      tls.certificate,
    );
    try {
      const [company, trunk] = [await world.company(), forge.git('rev-parse', 'trunk')];
      await company.post('/workspaces', { slug: 'shop', url: forge.url, forge: 'github', password: forge.token });
      await company.patch('/workspaces/shop/settings', { setUp: 'npm install --offline' });
      const office = await Office.open(world.platforms.slack, world.model, company, 'socket', {
        bot: { ...asTemplate('engineer'), workspace: 'shop' },
      });
      const edit = (oldString: string, newString: string) => use('edit', { filePath: 'cart.js', oldString, newString });
      const outputs: string[] = [];
      const after = (step) => (request) => (outputs.push(request.toolOutput), step);
      const first = await office.ask(office.lin, {
        text: 'The cart adds up wrongly.',
        steps: [
          shell('npm test'),
          after(edit('price + count', 'price * count')),
          shell('npm test'),
          after(use('workmate_open_pull_request', { title: 'Multiply price and count' })),
          repeatOutput,
        ],
      });
      expect(outputs).toEqual([expect.stringContaining('fail 1'), expect.stringContaining('fail 0')]);
      expect([first.text, first.posts[0].thread]).toEqual([expect.stringContaining(forge.linkTo(1)), first.question]);

      const second = await office.ask(office.wang, {
        thread: first.question,
        text: 'Count should default to one.',
        steps: [
          edit('count)', 'count = 1)'),
          shell('npm test'),
          use('workmate_open_pull_request', { title: 'Multiply price and count', commit: 'Count one by default' }),
          repeatOutput,
        ],
      });
      expect(second.text).toContain(`Pushed the new changes to`);
      const [{ branch }, ...others] = forge.requests;
      expect(forge.git('log', '--format=%s', '--name-only', `trunk..${branch}`)).toBe(
        'Count one by default\n\ncart.js\nMultiply price and count\n\ncart.js',
      );
      expect([others, forge.git('rev-parse', 'trunk'), (await company.get('/approvals')).items]).toEqual([
        [],
        trunk,
        [],
      ]);
      expect(office.cards().flatMap(({ controls }) => controls?.buttons.map(({ label }) => label))).not.toContain(
        'Save',
      );
    } finally {
      forge.stop();
    }
  });

  it('gives one company an image with a browser, which keeps to its hosts, only where there are images', async () => {
    const company = await world.company();
    const choose = (sandboxImage: string | null) =>
      world.installation.operator.request('PATCH', `/operator/tenants/${company.id}`, { sandboxImage });
    const image = 'workmate-test-browser:latest';
    expect((await choose(image)).status).toBe(sandbox === 'docker' ? 200 : 400);
    if (sandbox !== 'docker') return;

    await choose(null);
    const bot = await company.bot(asTemplate('analyst'));
    const hasBrowser = async () =>
      (await run(company, bot, 'test -x /opt/workmate/mcp/browser; echo $?')).reply === '0';
    expect(await hasBrowser()).toBe(false);
    const docker = (...args: string[]) => execFileSync('docker', args, { encoding: 'utf8' }).trim();
    const usual = docker('inspect', '--format', '{{.Config.Image}}', `workmate-${company.id}`);
    docker(
      'build',
      '--quiet',
      '--tag',
      image,
      '--build-arg',
      `SANDBOX=${usual}`,
      '--file',
      fromRoot('deploy/images/browser.Dockerfile'),
      fromRoot('deploy/toolbox'),
    );
    await choose(image);
    expect(await hasBrowser()).toBe(true);

    const page = '<meta charset="utf-8"><body><script>document.write("<h1>库存 " + 6 * 7)</script>';
    const [open, closed] = await Promise.all(
      [1, 2].map(() => site((_visit, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page))),
    );
    await company.patch(`/bots/${bot}/egress`, { hosts: [open.host], others: 'deny' });
    const visit = async (url: string) =>
      (
        await company.ask(
          bot,
          world.script(use('browser_browser_navigate', { url }), use('browser_browser_snapshot', {}), repeatOutput),
        )
      ).reply;
    expect(await visit(open.url)).toContain('库存 42');
    expect([await visit(closed.url), closed.visits]).toEqual([
      expect.stringContaining("not among this bot's hosts"),
      [],
    ]);
    const reasons = (await company.get('/connections?limit=1000')).items.map(({ host }) => host);
    expect(new Set(reasons)).toEqual(new Set([new URL(open.url).hostname]));
    await choose(null);
    expect(await hasBrowser()).toBe(false);
  });
});

describe('at the first start under bubblewrap', () => {
  const world = useWorld('bubblewrap', (own) => ({
    WORKMATE_TOOLBOX: 'true',
    WORKMATE_TOOLBOX_FOLDER: join(own, 'toolbox'),
  }));

  it('answers while the toolbox is fetched, and then has it in the same conversation', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const look = async () =>
      (
        await company.ask(
          bot,
          world.script(shell('python3 -c "import pdfminer; print(pdfminer.__file__)" 2>&1'), repeatOutput),
        )
      ).reply;
    expect(await look()).not.toContain('/toolbox/');
    await until('the toolbox', () => world.installation.output.includes('The toolbox is ready.'), 900_000);
    expect(await look()).toContain('/toolbox/env/');
  }, 960_000);
});
