import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Company } from './company.js';
import type { Installation } from './installation.js';

/** The owner's clone of a workspace. A failure rejects with what git said. */
export async function cloneOf({ folder, url }: Installation, { token }: Company, workspace: string) {
  const cwd = mkdtempSync(join(folder, 'clone-'));
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };
  const git = (...args: string[]) =>
    promisify(execFile)('git', ['-c', 'user.name=Lin', '-c', 'user.email=lin@firm.example', ...args], { cwd, env });
  await git('clone', `${url.replace('//', `//me:${token}@`)}/git/${workspace}.git`, '.');
  return {
    git,
    commit: async (name: string, content: string | Buffer, subject = 'Write a file') => {
      writeFileSync(join(cwd, name), content);
      await git('add', '--all');
      await git('commit', '-m', subject);
    },
  };
}
