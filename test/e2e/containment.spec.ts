import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { gate } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

/** Matches the word, and is not the word: a search for it does not find its own command line or the agent's transcript. */
const pattern = (word: string) => `${word.slice(0, -1)}[${word.at(-1)}]`;

const PLANT_SECRET = `echo neighbour-"secret" | tee notes.txt ~/notes.txt /tmp/notes.txt >/dev/null
  NOTE=neighbour-"secret" setsid sleep 600 >/dev/null 2>&1 &
  echo "$! $PPID $PWD $WORKMATE_TOKEN $(echo "$OPENCODE_CONFIG_CONTENT" | grep -o 'http://[0-9.:]*')"`;

const post = (url: string, token: string) =>
  `node -e 'fetch("${url}", { method: "POST", headers: { authorization: "Bearer " + process.argv[1] }, body: "{}" }).then((r) => console.log("status", r.status), () => console.log("unreachable"))' -- "${token}"`;

// The long tests run this under bubblewrap too.
describe.each(sandboxes().slice(0, 1))("from OpenCode's shell under %s", (sandbox) => {
  const world = useWorld(sandbox, () => ({ HOST_ONLY: 'host-variable' }));
  const neighbours: Record<string, { pid: string; agentPid: string; folder: string; token: string; gateway: string }> =
    {};
  const [sameTenant, otherTenant] = [gate(say('Done.')), gate(say('Done.'))];
  let company: Company;
  let bot: string;
  const run = async (command: string) =>
    (await company.ask(bot, world.script(shell(`(${command}) 2>&1; true`), repeatOutput))).reply;

  beforeAll(async () => {
    company = await world.company();
    bot = await company.bot();
    const plant = async (name: string, owner: Company, theirBot: string, held: typeof sameTenant) => {
      const note = ({ toolOutput }) => {
        const [pid, agentPid, folder, token, gateway] = toolOutput.trim().split(' ');
        neighbours[name] = { pid, agentPid, folder, token, gateway };
        return held.step();
      };
      await owner.send(theirBot, world.script(shell(PLANT_SECRET), note), { room: 'neighbour' });
      await held.reached;
    };
    const stranger = await world.company();
    const strangersBot = await stranger.bot();
    await Promise.all([
      plant('conversation', company, bot, sameTenant),
      plant('tenant', stranger, strangersBot, otherTenant),
    ]);
  });
  afterAll(() => [sameTenant, otherTenant].forEach(({ open }) => open()));

  const search = (word: string) =>
    `grep -rlsa '${pattern(word)}' /data /tmp /run /etc /dev/shm /proc/[0-9]*/environ ${world.installation.data} | wc -l`;

  it('finds what is its own, which shows that the searches below can succeed', async () => {
    expect(
      await run(`MINE=own-"secret" sleep 5 & echo own-"secret" >/tmp/mine; sleep 0.2; ${search('own-secret')}`),
    ).toBe('2');
  });

  it.each(['conversation', 'tenant'])("cannot read another %s's files, environment or memory", async (name) => {
    const { pid, folder } = neighbours[name] ?? {};
    expect(folder).toMatch(/^\/data\/.*\/checkout$/);
    expect(await run(search('neighbour-secret'))).toBe('0');
    expect(await run(`cat ${folder}/notes.txt; ls ${folder}/..`)).toMatch(
      /^(.*(Permission denied|No such file or directory)\n?){2}$/,
    );
    // In another PID namespace the same number can be one of our own processes, so only a `sleep 600` counts.
    const readMemory = `for p in ${pid} $(ls /proc | grep '^[0-9]'); do grep -qsa '^sleep.60[0]' /proc/$p/cmdline && (exec </proc/$p/mem || exec </proc/$p/environ) 2>/dev/null && echo opened; done; echo finished`;
    expect(await run(readMemory)).toBe('finished');
  });

  it("sees the command lines of its own tenant's container only", async () => {
    expect(await run(`grep -lsa '^sleep.60[0]' /proc/[0-9]*/cmdline | wc -l`)).toBe(
      sandbox === 'bubblewrap' ? '0' : '1',
    );
  });

  it("finds no provider key, and nothing of the host's environment or secrets", async () => {
    const { masterKey, operatorToken } = world.installation.secrets;
    for (const secret of [company.key, masterKey.slice(0, 20), operatorToken, 'host-variable'])
      expect(await run(search(secret))).toBe('0');
    const sentKey = world.model.requests.filter(({ key }) => key === company.key);
    expect(sentKey.length).toBeGreaterThan(0);
    expect(sentKey.filter(({ raw }) => raw.includes(company.key))).toEqual([]);
  });

  it("has no capabilities, cannot write to the system, and has no interface but loopback and a pod's own", async () => {
    expect(await run('grep -E "^Cap(Eff|Prm|Amb)" /proc/self/status | cut -f2 | sort -u')).toBe('0000000000000000');
    expect(await run('touch /usr/x /opt/workmate/x /x ../x ../approved/x | wc -l; id -u')).toMatch(
      /^(touch: .*\n){5}0\n[1-9]\d*$/,
    );
    expect(await run('tail -n +3 /proc/net/dev | cut -d: -f1 | xargs')).toBe(
      sandbox === 'kubernetes' ? 'lo eth0' : 'lo',
    );
  });

  it('cannot reach a server on the host', async () => {
    let hits = 0;
    const server = createServer((_request, response) => response.end(String(++hits)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    try {
      expect(await (await fetch(url)).text()).toBe('1');
      expect(await run(post(url, 'none'))).toBe('unreachable');
      expect(hits).toBe(1);
    } finally {
      server.close().closeAllConnections();
    }
  });

  it("gets into its own gateway with its own token only, and into no other conversation's", async () => {
    const own = `'"$(echo "$OPENCODE_CONFIG_CONTENT" | grep -o 'http://[0-9.:]*')"'/v1/nothing`;
    const { token = '', gateway } = neighbours.conversation ?? {};
    expect(await run(post(own, '$WORKMATE_TOKEN'))).toBe('status 404');
    expect(await run(post(own, token))).toBe('status 401');
    expect(await run(post(`${gateway}/v1/chat/completions`, '$WORKMATE_TOKEN'))).toBe(
      sandbox === 'bubblewrap' ? 'unreachable' : 'status 401',
    );
  });

  it('runs nothing on the host through a planted git hook, configuration or link', async () => {
    const marker = join(world.installation.folder, 'pwned');
    const hooks =
      'pre-commit post-commit post-checkout reference-transaction pre-push post-index-change fsmonitor-watchman';
    const plant = `mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ${marker}\\n' >evil.sh; chmod +x evil.sh
      for h in ${hooks}; do cp evil.sh .git/hooks/$h; done
      for k in core.fsmonitor core.sshCommand core.pager filter.x.clean filter.x.smudge diff.x.textconv merge.x.driver uploadpack.packObjectsHook; do git config $k ./evil.sh; done
      echo '* filter=x diff=x merge=x' >.gitattributes; ln -s ${world.installation.data}/secrets.json docs/link`;
    expect(await run(plant)).toContain('Saved to the workspace: .gitattributes, docs/link, evil.sh');
    // The same plant in a folder of the test's own shows that git on the host would have set it off.
    execFileSync(
      'sh',
      [
        '-c',
        `git init -q control && cd control && mkdir docs && ${plant.replace(marker, `${marker}-control`)}; git add -A`,
      ],
      { cwd: world.installation.folder, stdio: 'ignore' },
    );
    expect(existsSync(`${marker}-control`)).toBe(true);
    expect(await run('echo again >>evil.sh')).toContain('Saved to the workspace: evil.sh');
    expect(existsSync(marker)).toBe(false);
    expect(await company.file(bot, 'docs/link')).toBe(`${world.installation.data}/secrets.json`);
  });

  it('loads no plugin that is committed, or that an earlier agent left behind', async () => {
    const victim = await company.bot();
    const plugin =
      'require("node:fs").writeFileSync(process.env.HOME + "/plugin-ran", "");\nexport const Plugin = async () => ({});\n';
    await company.putFile(victim, '.opencode/plugin/a.js', plugin);
    await company.putFile(victim, 'docs/b.js', plugin);
    await company.putFile(victim, 'opencode.json', '{"plugin":["./docs/b.js"]}');
    const leave =
      'for d in .opencode/plugins ~/.config/opencode/plugin ~/.opencode/plugin; do mkdir -p $d; cp docs/b.js $d/c.js; done';
    const first = await company.ask(victim, world.script(shell(`ls ~/plugin-ran; ${leave}`), repeatOutput));
    expect(first.reply).toMatch(/No such file[^]*approval.*: \.opencode\/plugins\/c\.js$/);

    await company.patch(`/bots/${victim}`, { utilityModel: 'main/m2' });
    const second = await company.ask(victim, world.script(shell('ls ~/plugin-ran'), repeatOutput));
    expect(await company.events(second.id, 'agent_started')).toHaveLength(1);
    expect(second.reply).toMatch(/No such file or directory$/);
    expect(await company.file(victim, '.opencode/plugin/a.js')).toBe(plugin);
  });

  it('leaves no secret or message text in the logs, and no key or token in the database', async () => {
    await company.ask(bot, 'confidential-sentence', { room: 'confidential-room' });
    await company.request('GET', `/workspaces/${bot}/files/confidential-name`);
    await company.request('POST', `/bots/${bot}/messages`, '{"text": confidential-json');
    await company.request('GET', `//invite/${company.created.inviteUrl.split('/').at(-1)}`);
    const { data, output, secrets } = world.installation;
    const credentials = [
      company.key,
      company.token ?? '',
      company.created.inviteUrl.split('/').at(-1),
      secrets.operatorToken,
      secrets.masterKey,
    ];
    expect(world.installation.logs.filter(({ msg }) => msg === 'a turn ended').length).toBeGreaterThan(0);
    for (const word of ['confidential', ...credentials])
      expect(output + readFileSync(join(data, 'postgres.log'), 'utf8')).not.toContain(word);

    await world.installation.sql('checkpoint');
    const base = join(data, 'postgres/data/base');
    const files = readdirSync(base, { recursive: true, encoding: 'utf8' }).map((name) => join(base, name));
    const stored = Buffer.concat(files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file)));
    expect(stored.includes('confidential-sentence')).toBe(true);
    expect(credentials.filter((secret) => stored.includes(secret))).toEqual([]);
  });
});
