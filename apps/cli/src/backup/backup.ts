import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { ensureProgram, GIT } from '#launcher/programs.js';
import { fingerprintOf, type Summary, writeBackup } from '#libs/custody';
import { Installation } from '../installation.js';
import { MIGRATIONS } from '../start/migrations.js';
import { intoFile } from '../whole-file.js';
import { interruption } from './interruption.js';
import { datedFileIn, isFolder, prune } from './shelf.js';
import { contentsOf, gapsOf } from './words.js';

export interface BackupOptions {
  data?: string;
  keep?: number;
  includeKey?: boolean;
}

export async function backup(target: string, { data, keep, includeKey = false }: BackupOptions): Promise<void> {
  const file = fileFor(target, keep);
  const installation = new Installation(data);
  const { path: dataFolder, masterKey } = installation;
  ensureProgram(GIT);
  const signal = interruption();
  const write = async (output: Writable): Promise<Summary> => {
    const site = { databaseUrl: await installation.openDatabase(), dataFolder, masterKey, migrations: MIGRATIONS };
    return writeBackup(site, output, { includesKey: includeKey, signal });
  };
  const summary = await (file === '-' ? write(process.stdout) : intoFile(file, write))
    .catch((cause: Error) => {
      throw new Error(`No backup was made. ${signal.aborted ? 'It was interrupted.' : cause.message}`, { cause });
    })
    .finally(() => installation.close());

  const saved = file === '-' ? 'Wrote the backup' : `Saved ${file} (${(statSync(file).size / 2 ** 20).toFixed(1)} MB)`;
  console.error([`${saved}: ${contentsOf(summary)}.`, ...gapsOf(summary)].join('\n'));
  console.error(
    includeKey
      ? 'It holds the master key, so whoever has the file has every secret.'
      : `A restore needs the master key with the fingerprint ${fingerprintOf(masterKey)}, which is not in it. Keep that elsewhere.`,
  );
  if (summary.missingWorkspaces.length > 0)
    throw new Error('The backup lacks repositories, so keep the older ones. "workmate doctor" says more.');
  if (keep) for (const removed of prune(target, keep, file)) console.error(`Removed ${removed}`);
}

function fileFor(target: string, keep: number | undefined): string {
  if (isFolder(target)) return datedFileIn(target);
  if (keep) throw new Error(`--keep needs a folder that exists, and ${target} is none.`);
  if (target === '-') {
    if (process.stdout.isTTY) throw new Error('A backup is a binary file. Name a file, or use a pipe.');
    return target;
  }
  if (existsSync(target)) throw new Error(`${target} exists already. Remove it, or choose another name.`);
  const folder = target.endsWith('/') ? target : dirname(target);
  if (!isFolder(folder)) throw new Error(`There is no folder ${folder}. Make it first.`);
  return target;
}
