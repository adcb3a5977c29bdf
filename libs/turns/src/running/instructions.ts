import { text } from 'node:stream/consumers';
import { shorten } from '#libs/foundation';
import { inert, section } from '#libs/sessions';
import type { Workplace } from './workplace.js';

const MOST_CHARACTERS = 32_000;

/** For the opening of a session whose runtime cannot be pointed at the approved copy. */
export async function instructionsFor({
  runtime,
  claim,
  desk,
  baseCommit,
}: Pick<Workplace, 'runtime' | 'claim' | 'desk' | 'baseCommit'>): Promise<string[]> {
  if (runtime.instructions !== 'prompt') return [];
  const file = await claim.repository.workspace.readFile(baseCommit, 'AGENTS.md');
  const { folder, ownFolder } = desk.found;
  const lines = [
    file ? inert(shorten(await text(file.bytes), MOST_CHARACTERS)) : '',
    runtime.address
      ? ''
      : `Each folder in ${inert(folder)}/approved/skills is a skill, which its SKILL.md explains. Look there before you begin a kind of work that is new to you.`,
    ownFolder
      ? "Your working folder is a person's own. What you change there stays there, and is not saved to the workspace."
      : '',
  ].filter(Boolean);
  return lines.length > 0 ? [section('instructions', lines.join('\n\n'))] : [];
}
