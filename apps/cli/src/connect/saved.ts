import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Choice } from './options.js';

export const Saved = Choice.extend({ format: z.literal(1), name: z.string(), url: z.string(), secret: z.string() });
export type Saved = z.infer<typeof Saved>;

export const stateHome = (): string => process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
const allFolder = (): string => join(stateHome(), 'workmate-connectors');

/** Holds a connection's credential, and beside that its desks. */
export const folderOf = (name: string): string => join(allFolder(), name);
const fileOf = (name: string): string => join(folderOf(name), 'connection.json');

/** Before a code is used up. */
export function requireSafePlace({ folder: worked }: Choice): void {
  mkdirSync(allFolder(), { recursive: true, mode: 0o700 });
  for (let folder = realpathSync(allFolder()); ; folder = dirname(folder)) {
    if (folder === worked || existsSync(join(folder, '.git')))
      throw new Error(
        `The credential would be kept inside ${folder}, which ${folder === worked ? 'the agent works in' : 'is a repository'}. Set XDG_STATE_HOME to a folder outside it.`,
      );
    if (folder === dirname(folder)) return;
  }
}

export function save(saved: Saved): void {
  mkdirSync(folderOf(saved.name), { mode: 0o700 });
  writeFileSync(fileOf(saved.name), `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
}

export function findSaved(wanted: string | undefined): Saved {
  const names = existsSync(allFolder()) ? readdirSync(allFolder()).filter((name) => existsSync(fileOf(name))) : [];
  if (names.length === 0)
    throw new Error('Nothing is connected here yet. "Add my agent" on a bot\'s page in the console gives the command.');
  const name = names.find((each) => (wanted ? each === wanted.trim().toLowerCase() : names.length === 1));
  if (!name) throw new Error(`Choose one of these with --name: ${names.join(', ')}.`);
  try {
    return Saved.parse(JSON.parse(readFileSync(fileOf(name), 'utf8')));
  } catch (cause) {
    throw new Error(`${fileOf(name)} cannot be read. Remove its folder, and connect again with a new code.`, { cause });
  }
}
