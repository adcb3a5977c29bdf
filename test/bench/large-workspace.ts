import { execFileSync } from 'node:child_process';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { inTurns, reportExcess } from './report.js';
import { Stage, turn } from './stage.js';

const [FILES, COMMITS] = [10_000, 5000];

/** Each commit adds two files of 2 KB, in folders of 20. */
async function grow(company: Company, workspace: string) {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const file = (n: number) => `M 644 inline docs/${n % 25}/${n % 500}/${n}.md\n${data(`Line of ${n}.\n`.repeat(150))}`;
  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const header = `commit refs/heads/main\ncommitter Someone <someone@firm.example> ${1_700_000_000 + n} +0000\n${data('Add')}`;
    return header + (n === 0 ? 'from refs/heads/main^0\n' : '') + file(2 * n) + file(2 * n + 1);
  });
  const folder = await company.git(workspace, 'rev-parse', '--absolute-git-dir');
  execFileSync('git', ['--git-dir', folder, 'fast-import', '--quiet'], { input: commits.join('') });
}

/** The baseline is the same turn in a new workspace. Each includes bringing the checkout up to the last one's commit. */
export async function measureLargeWorkspace() {
  await using stage = await Stage.open();
  const company = await stage.company();
  const [large, small] = [await company.lightBot(), await company.lightBot()];
  await grow(company, large);
  const editIn = (bot: string) => async () => {
    const { commit } = await turn(
      company,
      bot,
      'edit',
      stage.model.script(shell('date +%N >docs/now.md'), say('Done.')),
    );
    if (!commit) throw new Error('A turn saved nothing.');
  };
  const [ours, baseline] = await inTurns({ warmUp: 5, rounds: 20, pauseMs: 150 }, editIn(large), editIn(small));
  reportExcess(`an edit among ${FILES} files and ${COMMITS} commits`, ours, baseline, 300);
}
