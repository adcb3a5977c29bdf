import { posix } from 'node:path';
import { readablePath, type Repository } from '#libs/workspaces';

// What a commit has in `knowledge/`.

export const KNOWLEDGE = 'knowledge';
export const LONGEST_PATH_BYTES = 1024;

const PLAIN = /\.(md|markdown|txt|rst|csv|tsv|json|ya?ml|xml|log|sql)$/i;
const OFFICE = /\.(docx?|xls[xm]?|pptx?|pdf|html?)$/i;

export interface ShelvedFile {
  path: string;
  blob: string;
  size: number;
}

export function formatOf(name: string): 'plain' | 'office' | undefined {
  if (OFFICE.test(name)) return 'office';
  return PLAIN.test(name) || !posix.extname(name) ? 'plain' : undefined;
}

/** Empty where there is no such folder. */
export async function treeOf({ git }: Repository, commit: string): Promise<string> {
  return (await git.line(['ls-tree', commit, '--', KNOWLEDGE])).split(/\s/)[2] ?? '';
}

/** Without links, hidden files, and the locks that Office leaves beside an open document. */
export async function filesOn({ git }: Repository, commit: string): Promise<ShelvedFile[]> {
  const entries = await git.fields(['ls-tree', '-r', '-z', '--long', commit, '--', `${KNOWLEDGE}/`]);
  return entries.flatMap((entry) => {
    const [, blob, size, raw = ''] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
    if (!blob || raw.length > LONGEST_PATH_BYTES || /\/(\.|~\$)/.test(raw)) return [];
    return [{ path: readablePath(raw), blob, size: Number(size) }];
  });
}
