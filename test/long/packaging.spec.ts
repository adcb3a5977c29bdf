import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ensureProgram, postgresql } from '#launcher/programs.js';
import { cloneInto, expectMainJob, machinePath, run } from '../support/fresh-install.js';
import { Installation, sandboxes, scratchFolder } from '../support/installation.js';

const folder = scratchFolder();
chmodSync(folder, 0o755);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function newFolder(name: string) {
  mkdirSync(join(folder, name));
  return join(folder, name);
}

it('the packed tarball runs outside the checkout, on PostgreSQL 18', async () => {
  const [checkout, target] = [cloneInto(join(folder, 'packed')), newFolder('from-tarball')];
  await run(['npm', 'pack', '--pack-destination', target], checkout, {});
  const tarball = join(target, readdirSync(target)[0] ?? '');
  await run(['npm', 'install', '--prefix', target, '--ignore-scripts', tarball], target, {});
  rmSync(checkout, { recursive: true });
  const installation = new Installation(sandboxes()[0], {
    PATH: [ensureProgram(postgresql('18')), machinePath].join(delimiter),
  });
  installation.command = [join(target, 'node_modules/.bin/workmate'), 'start'];
  expect((await expectMainJob(installation)).version).toMatch(/^18\./);
});

it("a git URL installs with the machine's own npm, and runs without the checkout", async () => {
  const [checkout, target] = [cloneInto(join(folder, 'origin')), newFolder('from-git')];
  await run(['npm', 'install', '--prefix', target, `git+file://${checkout}`], target, { PATH: machinePath });
  rmSync(checkout, { recursive: true });
  expect(existsSync(join(target, 'node_modules/vite'))).toBe(false);
  const installation = new Installation('bubblewrap', { PATH: machinePath });
  installation.command = [join(target, 'node_modules/.bin/workmate'), 'start'];
  expect((await expectMainJob(installation)).firstOutput).not.toMatch(/Installing packages|Building/);
});

it('npm ci in a checkout installs what it was asked to, once, and builds nothing', async () => {
  const checkout = cloneInto(join(folder, 'checkout'));
  const { stdout, stderr } = await run(['npm', 'ci', '--omit=dev', '--loglevel=notice'], checkout, {
    PATH: machinePath,
  });
  expect(stdout).toContain('prepare');
  expect(stdout + stderr).not.toMatch(/Installing packages|Building/);
  expect(['node_modules/pg', 'node_modules/vite', 'dist'].map((path) => existsSync(join(checkout, path)))).toEqual([
    true,
    false,
    false,
  ]);
});
