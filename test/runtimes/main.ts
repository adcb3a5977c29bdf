// `npm run test:runtimes [-- NAME…]`. Installs each runtime, runs the conformance suite, and writes their columns of the table in docs/runtimes.md.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { stateFolder, succeeds } from '#launcher/programs.js';
import { KNOWN_PROFILES } from '#libs/runtimes';

const PAGE = fromRoot('docs/runtimes.md');
const TABLE = /(?<=<!-- npm run test:runtimes writes this table -->\n\n)(\|.*\n)*/;

const folder = join(stateFolder(), 'test-runtimes');
const named = process.argv.slice(2);
const chosen = KNOWN_PROFILES.filter(({ name }) => named.length === 0 || named.includes(name));
const installed = chosen.filter(({ name }) =>
  succeeds(process.execPath, ['bin/workmate.js', 'runtimes', 'install', name, '--into', folder]),
);
if (installed.length === 0) throw new Error('No runtime could be installed.');

const scratch = mkdtempSync(join(tmpdir(), 'workmate-runtimes-'));
Object.assign(process.env, {
  WORKMATE_TEST_RUNTIMES: installed.map(({ name }) => name).join(),
  WORKMATE_TEST_RUNTIMES_FOLDER: folder,
});
const jest =
  '--experimental-vm-modules --disable-warning=ExperimentalWarning node_modules/jest/bin/jest.js --config test/runtimes/jest.config.js';
process.exitCode = succeeds(process.execPath, [...jest.split(' '), '--json', '--outputFile', join(scratch, 'results')])
  ? 0
  : 1;
const results = JSON.parse(readFileSync(join(scratch, 'results'), 'utf8')).testResults[0].assertionResults;
rmSync(scratch, { recursive: true });

const page = readFileSync(PAGE, 'utf8');
const [head = [], , ...earlier] = TABLE.exec(page)[0]
  .split('\n')
  .filter(Boolean)
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

function cell(profile, row: string) {
  if (!chosen.includes(profile))
    return earlier.find(([name]) => name === row)?.[head.indexOf(profile.title)] ?? 'not run';
  if (!installed.includes(profile)) return 'not run';
  const result = results.find(({ ancestorTitles, title }) => ancestorTitles[0] === profile.name && title === row);
  if (!result) return 'gives none';
  if (result.status !== 'passed') return '**fails**';
  return /Approval|Denial/.test(row) && !profile.tiers.includes('manual') ? 'tier refused' : 'passes';
}

const rows = [...new Set<string>([...earlier.map(([name]) => name), ...results.map(({ title }) => title)])];
const lines = [
  ['', ...KNOWN_PROFILES.map(({ title }) => title)],
  ['---', ...KNOWN_PROFILES.map(() => '---')],
  ...rows.map((row) => [row, ...KNOWN_PROFILES.map((profile) => cell(profile, row))]),
];
writeFileSync(PAGE, page.replace(TABLE, lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')));
succeeds(fromRoot('node_modules/.bin/prettier'), ['--write', '--log-level', 'warn', PAGE]);
for (const { title } of chosen.filter((each) => !installed.includes(each)))
  console.log(`NOT run, as it cannot be installed: ${title}`);
