import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

// A folder of backups. Only files with names of this form are ever touched.

const DATED = /^workmate-\d{8}T\d{6}\.\d{3}Z\.tar\.gz$/;
const UNFINISHED = /^workmate-\d{8}T\d{6}\.\d{3}Z\.tar\.gz\.[0-9a-f]{8}\.part$/;
const ABANDONED_MS = 24 * 3600_000;

export function isFolder(path: string): boolean {
  return path !== '-' && (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

export function datedFileIn(folder: string): string {
  return join(folder, `workmate-${new Date().toISOString().replace(/[-:]/g, '')}.tar.gz`);
}

function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

/** Newest first. */
export function backupsIn(folder: string): string[] {
  return filesIn(folder, DATED).sort().reverse();
}

/** `made` is kept whatever the others are dated. What a killed backup has left goes too. Returns what was removed. */
export function prune(folder: string, keep: number, made: string): string[] {
  const older = backupsIn(folder).filter((file) => file !== made);
  const abandoned = filesIn(folder, UNFINISHED).filter((file) => Date.now() - statSync(file).mtimeMs > ABANDONED_MS);
  const files = [...older.slice(keep - 1), ...abandoned];
  for (const file of files) rmSync(file, { force: true });
  return files;
}
