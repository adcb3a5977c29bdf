import { createReadStream, statSync } from 'node:fs';
import { extname } from 'node:path';
import { Head, TrailFormat, verifyTrailFile } from '#libs/audit';
import { send } from './client.js';
import { download } from './download.js';
import { currentLogin } from './login.js';

function headOf(text: string): Head {
  const [, position, hash] = /^(\d+):(.*)$/.exec(text.trim().toLowerCase()) ?? [];
  const head = Head.safeParse({ position: Number(position), hash }).data;
  if (!head) throw new Error('--head must be POSITION:HASH, as an earlier check printed it.');
  return head;
}

async function bytesOf(file: string | undefined): Promise<AsyncIterable<Uint8Array>> {
  if (file === '-') return process.stdin;
  if (file === undefined) return (await send(currentLogin(), '/audit-trail/export', {})).body ?? new ReadableStream();
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new Error(`There is no file ${file}.`);
  return createReadStream(file);
}

/** The hashes are computed here, so the server's word is not needed. Resolves with whether the trail is intact. */
export async function verifyTrail(
  file: string | undefined,
  options: { head?: string[]; json?: boolean },
): Promise<boolean> {
  const known = (options.head ?? []).map(headOf);
  const verdict = await verifyTrailFile(await bytesOf(file), known);
  const { intact, entries, head, faults } = verdict;
  if (options.json) console.log(JSON.stringify(verdict));
  else if (!intact)
    console.log(['The audit trail is NOT intact.', ...faults.map(({ message }) => message)].join('\n  '));
  else {
    console.log(`The audit trail is intact: ${entries} ${entries === 1 ? 'entry' : 'entries'}.`);
    if (head) console.log(`Keep its head, and give it to a later check:\n  --head ${head.position}:${head.hash}`);
  }
  return intact;
}

export async function exportTrail(file: string, options: { format?: string }): Promise<void> {
  const wanted = options.format ?? (extname(file).toLowerCase() === '.csv' ? 'csv' : 'jsonl');
  const format = TrailFormat.safeParse(wanted.trim().toLowerCase()).data;
  if (!format) throw new Error('--format must be jsonl or csv.');
  const login = currentLogin();
  await download(file, () => send(login, `/audit-trail/export?format=${format}`, {}));
}
