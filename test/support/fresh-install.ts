import { execFile, execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import { fromRoot } from '#launcher/checkout.js';
import { stateFolder } from '#launcher/programs.js';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from './company.js';
import { cleanEnv, type Installation } from './installation.js';

/** Without anything that Workmate has fetched for this checkout. */
export const machinePath = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((entry) => !entry.startsWith(stateFolder()) && !entry.includes('node_modules'))
  .join(delimiter);
export const run = ([command = '', ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) =>
  promisify(execFile)(command, args, { cwd, env: { ...cleanEnv(), ...env }, maxBuffer: 2 ** 26 });

export function cloneInto(folder: string) {
  execFileSync('git', ['clone', '-q', fromRoot('.'), folder]);
  return folder;
}

/** Its page, and each script and style that the page names. */
async function expectConsole(url: string) {
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  const assets = Array.from(page.matchAll(/"(\/assets\/[^"]+\.(?:js|css))"/g), ([, path]) => path);
  expect(assets).toContainEqual(expect.stringMatching(/\.js$/));
  for (const path of assets) {
    const { status, headers } = await fetch(url + path);
    expect([status, headers.get('content-type')]).toEqual([200, expect.stringMatching(/javascript|css/)]);
  }
}

export async function expectMainJob(installation: Installation) {
  const model = await ScriptedModel.start();
  try {
    await installation.start();
    await expectConsole(installation.url);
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
