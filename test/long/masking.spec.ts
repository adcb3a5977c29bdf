import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { IdentityProvider } from '../stand-ins/identity-provider.js';
import { repeatOutput, say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { cloneOf } from '../support/clone.js';
import { type Company, filePath, modelNamed } from '../support/company.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

const base64 = (text: string) => Buffer.from(text).toString('base64');
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

async function open(fields?: object) {
  const company = await world.company();
  return { company, bot: await company.lightBot(fields), key: company.key };
}

/** The names of the tables that hold the text. */
async function tablesWith(text: string) {
  const tables = await world.installation.sql(`select tablename from pg_tables where schemaname = 'public'`);
  const holding: string[] = [];
  for (const { tablename } of tables)
    if ((await world.installation.sql(`select from "${tablename}" t where strpos(t::text, $1) > 0`, [text])).length > 0)
      holding.push(tablename);
  return holding;
}

/** Every object of every repository that the company has on the host, reachable or not. */
function objectsOf({ id }: Company) {
  const root = join(world.installation.data, 'tenants', id, 'workspaces');
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.git'))
    .map((name) => execFileSync('git', ['--git-dir', join(root, name), 'cat-file', '--batch-all-objects', '--batch']))
    .join('');
}

describe('replies and the log', () => {
  it("masks the provider's key, the channel's credentials, the sign-on secret and the gateway's token", async () => {
    const office = await world.office('slack', 'socket');
    const { company } = office;
    const provider = await IdentityProvider.start((await company.get('/company/single-sign-on')).redirectUri);
    const { issuer, clientId, clientSecret } = provider;
    const { token } = await company.post('/invitations/accept', { code: company.created.inviteUrl.split('/').at(-1) });
    Object.assign(company, { token });
    await company
      .ok('PUT', '/company/single-sign-on', { issuer, clientId, clientSecret, domains: [] })
      .finally(() => provider.stop());
    const { botToken, appToken } = office.platform.credentials(office.app, 'socket') as Record<string, string>;
    const stranger = (await world.company()).key;
    const held = [company.key, botToken, appToken, clientSecret];

    let printed = '';
    const command = `echo ${held.join(' ')} $WORKMATE_TOKEN; printf %s $WORKMATE_TOKEN | base64`;
    const plan = use('plan', { entries: [{ content: `Try ${company.key}`, status: 'pending' }] });
    const steps = [plan, shell(command), ({ toolOutput }) => say(`${(printed = toolOutput)} ${stranger}`)];
    const { text } = await office.ask(office.lin, { steps });
    const panel = office.cards()[0]?.text;
    expect(text.match(/\[masked\]/g)).toHaveLength(6);
    // Masking another company's would tell this one that it is a secret.
    expect(text).toContain(stranger);
    const shown = panel + text;
    expect(panel).toContain('Try [masked]');
    expect(await tablesWith(stranger)).toContain('payload');
    expect(printed.trim().split(/\s/)).toHaveLength(6);
    for (const secret of printed.trim().split(/\s/)) {
      expect(shown + world.installation.output).not.toContain(secret);
      expect(await tablesWith(secret)).toEqual([]);
    }
  });

  it.each(['openai-chat', 'openai-responses', 'anthropic'])(
    'masks a secret that %s streams in pieces, with a pause in the middle',
    async (api) => {
      const company = await world.company({ api });
      const bot = await company.bot();
      const pause = Promise.withResolvers<void>();
      const text = `Here it is, all told: ${company.key} and so it ends, at last.`;
      const turnId = await company.send(bot, world.script({ text, pause: pause.promise }));
      const said = async () =>
        (await company.events(turnId, 'agent_update')).map(({ payload }) => payload.content?.text ?? '').join('');
      await until('the first half', async () => (await said()).includes('told'));
      expect(await said()).toBe('Here it is, all told: ');
      pause.resolve();

      const masked = text.replace(company.key, '[masked]');
      expect((await company.outcome(turnId)).reply).toBe(masked);
      expect(await said()).toBe(masked);
      const [response] = await company.agentCalls(turnId, 'model_response');
      expect(response.data.masked).toBe(true);
      const deltas = Array.from(response.payload.matchAll(/"(?:content|delta|text)":"([^"]*)"/g), ([, delta]) => delta);
      expect(deltas.join('')).toContain(masked);
      expect(deltas.join('')).not.toContain(company.key.slice(-12));
    },
  );

  it('says which requests are masked, and each can be rebuilt to match a hash', async () => {
    const { company, bot, key } = await open();
    const script = world.script(shell(`echo ${key}`), repeatOutput);
    const turn = await company.ask(bot, script);
    const [first, second] = await company.agentCalls(turn.id, 'model_request');
    expect(first.data).toMatchObject({ sha256: sha256(JSON.stringify(first.payload)) });
    expect(first.data).not.toHaveProperty('masked');
    expect(second.data).toMatchObject({
      masked: true,
      maskedSha256: sha256(JSON.stringify(second.payload)),
      sha256: sha256(world.model.requestsWith(script)[1]?.raw ?? ''),
    });
    expect(sha256(JSON.stringify(second.payload).replaceAll('[masked]', key))).toBe(second.data.sha256);
  });

  it('keeps a key that someone pastes from the agent, and knows a new key from the next turn on', async () => {
    const { company, bot } = await open();
    const later = 'later-key-0123456789';
    expect((await company.ask(bot, world.script(say(later)))).reply).toBe(later);
    const models = [modelNamed('m1')];
    await company.post('/providers', {
      slug: 'b',
      api: 'openai-chat',
      baseUrl: world.model.url,
      apiKey: later,
      models,
    });
    const script = world.script(say(later));
    expect((await company.ask(bot, `Try ${later} ${script}`)).reply).toBe('[masked]');
    expect(world.model.requestsWith(script)[0]?.prompt).toContain('Try [masked]');
  });

  it('masks approvals and choices, while the command that is allowed runs as it was', async () => {
    const { company, bot, key } = await open({ tier: 'manual' });
    const choice = use('workmate_ask_choice', { question: `Use ${key}?`, options: [base64(key), 'No'] });
    let counted = '';
    const script = world.script(
      shell(`printf %s ${key} | wc -c`),
      ({ toolOutput }) => ((counted = toolOutput), choice),
      say('Pick.'),
    );
    const turnId = await company.send(bot, script);
    const approval = await until('an approval', async () => (await company.approvals())[0]);
    expect(JSON.stringify(approval)).toContain('printf %s [masked] | wc -c');
    await company.post(`/approvals/${approval.id}`, { decision: 'always' });
    const turn = await until('the end', async () => (await company.outcome(turnId)).reply);
    expect(turn).toMatch(/Use \[masked\]\?\n\n1\. \[masked\]/);
    expect(Number(counted)).toBe(key.length);
    expect(await tablesWith(key)).toEqual([]);
  });

  it('refuses to send a file with a secret, and tells both the agent and the person', async () => {
    const { company, bot, key } = await open();
    const write = shell(`echo ${key} | base64 >$TMPDIR/bad.txt; echo fine >$TMPDIR/good.txt`);
    const steps = [write, sendFile('../home/tmp/good.txt'), sendFile('../home/tmp/bad.txt'), repeatOutput];
    const turn = await company.ask(bot, world.script(...steps));
    expect(turn.sentFiles).toEqual(['good.txt']);
    expect(turn.reply).toMatch(/^The file holds one of the company's keys[^]*\nNot sent, because .*: bad\.txt$/);
  });
});

describe('commits', () => {
  const writing = (key: string) =>
    shell(`echo fine >docs/fine.md
      printf '价格 first\\nkey=${key}\\nlast\\n' >docs/报告.md; echo ${key} | base64 >docs/coded.txt
      printf '\\0\\1${key}' >docs/blob.bin; echo named >docs/${key}.txt; ln -s ${key} docs/link`);

  it("masks an agent's text files, leaves out the others, and saves the rest", async () => {
    const { company, bot, key } = await open();
    await company.putFile(bot, 'docs/blob.bin', 'as before');
    const turn = await company.ask(bot, world.script(writing(key), say('Done.')));
    expect(turn.reply.split('\n').slice(2)).toEqual([
      'Saved to the workspace: docs/coded.txt, docs/fine.md, docs/link, docs/报告.md',
      expect.stringMatching(/now reads \[masked\]: docs\/coded\.txt, docs\/link, docs\/报告\.md$/),
      expect.stringMatching(/^Not saved, because .*: docs\/blob\.bin, docs\/\\?\[masked\\?\]\.txt$/),
    ]);
    expect(await company.file(bot, 'docs/报告.md')).toBe('价格 first\nkey=[masked]\nlast\n');
    expect(await company.file(bot, 'docs/blob.bin')).toBe('as before');
    expect(objectsOf(company)).toContain('key=[masked]');
    expect(objectsOf(company)).not.toContain(key);
    await company.git(bot, 'fsck', '--strict');

    const next = await company.ask(bot, world.script(shell('git status --short; cat docs/blob.bin'), repeatOutput));
    expect(next.reply).toBe('as before');
  });

  it('does the same for private work and for the work of a turn that fails, in Chinese', async () => {
    const { company, bot, key } = await open();
    const held = await company.ask(bot, `请写一份报告给我看看好吗 ${world.script(writing(key), say('好了。'))}`, {
      holdWork: true,
    });
    expect(held.reply).toMatch(/仅本对话可见.*fine\.md[^]*已替换为 \[masked\][^]*未保存：docs\/blob\.bin/);
    const failed = await company.ask(bot, world.script(writing(key), { status: 402 }), { room: 'other' });
    expect(failed.status).toBe('failed');
    expect((await company.outcomesIn(bot, 'other'))[0].text).toMatch(/kept aside.*fine\.md[^]*Not saved, because/);
    expect(await company.holds(bot)).toHaveLength(2);
    expect(objectsOf(company)).not.toContain(key);
  });

  it('refuses a saved or uploaded file', async () => {
    const { company, bot, key } = await open();
    for (const [path, content] of [
      ['docs/a.md', `key: ${key}`],
      ['docs/b.txt', Buffer.from(key, 'utf16le')],
      [`docs/${key}`, 'harmless'],
    ] as const) {
      const { status, body } = await company.request('PUT', filePath(bot, path), content);
      expect([status, body.code]).toEqual([400, 'secret_in_file']);
      expect(JSON.stringify(body)).not.toContain(key);
    }
    expect(objectsOf(company)).not.toContain(key);
  });

  it('refuses a push with a secret in any of its commits, and takes it once that is mended', async () => {
    const { company, bot, key } = await open();
    const { git, commit } = await cloneOf(world.installation, company, bot);
    const refused = async (place: RegExp) => {
      await expect(git('push')).rejects.toThrow(place);
      await git('reset', '--hard', 'origin/main');
    };
    await commit('settings.env', `KEY=${base64(key)}`);
    await commit('settings.env', 'KEY=');
    await refused(/the file "settings.env" holds a key, token or password/);
    await commit('a.md', 'a', `Use ${key}`);
    await refused(/the message or author of the commit \w{12} holds/);
    await commit(key, 'a');
    await refused(/a file's name in the top folder holds/);
    expect(objectsOf(company)).not.toContain(key);
    await commit('settings.env', 'KEY=');
    await git('push');
    expect(await company.file(bot, 'settings.env')).toBe('KEY=');
  });

  it('refuses to import a history with a secret', async () => {
    const [source, { company, key }] = [await open(), await open()];
    await source.company.putFile(source.bot, 'docs/old.md', key);
    const url = `${world.installation.url}/git/${source.bot}.git`;
    const { body } = await company.request('POST', '/workspaces', {
      slug: 'copy',
      url,
      password: source.company.token,
    });
    expect(body).toMatchObject({ code: 'secret_in_history', detail: expect.stringContaining('"docs/old.md"') });
    expect(objectsOf(company)).not.toContain(key);
  });
});
