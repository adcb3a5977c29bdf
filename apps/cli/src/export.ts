import { createInterface } from 'node:readline/promises';
import { send } from './client.js';
import { download } from './download.js';
import { currentLogin } from './login.js';

const WARNING = "The archive holds everyone's direct chats, and every member will see that you made it.";

async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new Error(`${WARNING} Add --yes to go on.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${WARNING} Go on? [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function exportCompany(file: string, { yes }: { yes?: boolean }): Promise<void> {
  const login = currentLogin();
  if (file === '-' && process.stdout.isTTY) throw new Error('The archive is a ZIP file. Name a file, or use a pipe.');
  if (!yes && !(await agrees())) throw new Error('Nothing was exported.');
  const body = JSON.stringify({ confirm: true });
  await download(file, () => send(login, '/company/export', { method: 'POST', body }));
}
