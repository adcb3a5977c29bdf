import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isRoot } from '#launcher/programs.js';
import { cloneInto, expectMainJob, machinePath, run } from '../support/fresh-install.js';
import { Installation, scratchFolder } from '../support/installation.js';
import { DOCKER_NOT_RUN } from '../support/machine.js';

const folder = scratchFolder();
const clone = (name: string) => cloneInto(join(folder, name));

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
