import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from './git.js';

/** All tenants share the machine. */
const MODEST = { 'pack.threads': '1', 'pack.windowMemory': '64m', 'core.bigFileThreshold': '16m' };

/**
 * Packs what is on `main`, and drops the conversations' own copies of it. No object is lost, reachable or not: held
 * work has no refs, and other processes may be writing.
 */
export async function packWorkspace(folder: string): Promise<void> {
  await new Git(join(folder, 'main.git')).line(['repack', '-d', '-q', '-n'], { settings: MODEST });
  const conversations = join(folder, 'conversations');
  for (const name of await readdir(conversations).catch(() => []))
    await new Git(join(conversations, name)).line(['prune-packed', '-q']);
}
