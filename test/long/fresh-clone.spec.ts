import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { fromRoot } from '#launcher/checkout.js';
import { ensureProgram, isRoot, postgresql, stateFolder } from '#launcher/programs.js';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { cleanEnv, Installation, scratchFolder } from '../support/installation.js';
import { DOCKER_NOT_RUN } from '../support/machine.js';

const folder = scratchFolder();
/** Without anything that Workmate has fetched for this checkout. */
const machinePath = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((entry) => !entry.startsWith(stateFolder()) && !entry.includes('node_modules'))
  .join(delimiter);
const run = ([command = '', ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) =>
  promisify(execFile)(command, args, { cwd, env: { ...cleanEnv(), ...env }, maxBuffer: 2 ** 26 });

function clone(name: string) {
  execFileSync('git', ['clone', '-q', fromRoot('.'), join(folder, name)]);
  return join(folder, name);
}

async function expectMainJob(installation: Installation) {
  const model = await ScriptedModel.start();
  try {
    await installation.start();
    const company = await Company.create(installation, model);
    const bot = await company.bot();
    await company.putFile(bot, 'knowledge/stock.csv', 'bolts,3\n');
    await company.ask(
      bot,
      model.script(shell('rg -o "^\\w+" knowledge/stock.csv >deliverables/report.md'), say('Done.')),
    );
    expect(await company.file(bot, 'deliverables/report.md')).toBe('bolts\n');
    const [{ server_version: version }] = await installation.sql('show server_version');
    expect(await installation.stop()).toBe(0);

    const firstOutput = installation.output;
    await installation.start();
    expect(installation.output.slice(firstOutput.length)).not.toMatch(/Fetching|Installing|Building|Creating/);
    expect(await company.ask(bot, 'Still there?')).toMatchObject({ status: 'done' });
    return { firstOutput, version };
  } finally {
    model.stop();
    await installation.remove();
  }
}

beforeAll(() => {
  if (!isRoot) throw new Error('The long tests need root, to try Workmate both as root and as an ordinary user.');
  chmodSync(folder, 0o755);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

it('as root, in a folder with a space and under a strict umask, npm start does all the set-up', async () => {
  const installation = new Installation('bubblewrap', { PATH: machinePath, WORKMATE_HOME: join(folder, 'state') });
  installation.command = ['sh', '-c', 'cd "$0" && umask 077 && exec npm start -- "$@"', clone('as root')];
  expect((await expectMainJob(installation)).firstOutput).toMatch(
    /Installing packages[^]*Building[^]*Creating a database/,
  );
});

it('as an ordinary user npm start works too, and npm test holds the same walls and says that Docker was left out', async () => {
  const [checkout, home] = [clone('ordinary'), join(folder, 'home')];
  mkdirSync(home);
  // npm hands its scripts root's own cache and configuration in these.
  const withoutRoots = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^(npm_|XDG_|MAMBA_ROOT|WORKMATE_HOME)/.test(name))
      .map((name) => [name, undefined]),
  );
  const env = {
    ...withoutRoots,
    HOME: home,
    PATH: machinePath
      .split(delimiter)
      .filter((entry) => !entry.startsWith('/root'))
      .join(delimiter),
    DOCKER_HOST: `unix://${home}/none.sock`,
  };
  const installation = new Installation('auto', env);
  execFileSync('chown', ['-R', '65534:65534', checkout, home, installation.folder]);
  const asUser = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
  installation.command = [...asUser, 'sh', '-c', 'cd "$0" && exec npm start -- "$@"', checkout];
  expect((await expectMainJob(installation)).firstOutput).toMatch(/^Sandbox: bubblewrap/m);

  const { stdout } = await run(
    [...asUser, 'npm', 'test', '--', 'containment', 'link', 'main-job', 'workspaces'],
    checkout,
    env,
  );
  expect(stdout.trim().split('\n').slice(-2)).toEqual([
    DOCKER_NOT_RUN,
    expect.stringMatching(/^[1-9]\d+ passed, 0 failed$/),
  ]);
});

it('the packed tarball runs outside the checkout, on PostgreSQL 18', async () => {
  const [checkout, target] = [clone('packed'), join(folder, 'installed')];
  mkdirSync(target);
  await run(['npm', 'pack', '--pack-destination', target], checkout, {});
  await run(
    ['npm', 'install', '--prefix', target, '--ignore-scripts', join(target, readdirSync(target)[0] ?? '')],
    target,
    {},
  );
  rmSync(checkout, { recursive: true });
  const installation = new Installation('docker', {
    PATH: [ensureProgram(postgresql('18')), machinePath].join(delimiter),
  });
  installation.command = [join(target, 'node_modules/.bin/workmate'), 'start'];
  expect((await expectMainJob(installation)).version).toMatch(/^18\./);
});

it("the lockfile names no registry's host", () => {
  expect(readFileSync(fromRoot('package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
