import { posix } from 'node:path';
import { fileName, type ShelvedDocument } from '#libs/conversations';
import { sha256 } from '#libs/foundation';
import { isProtected } from '#libs/workspaces';
import { LONGEST_PATH_BYTES } from '../shelf.js';

/** A title as one name in a path. It is never hidden, and never one that a runtime would take instructions from. */
export function nameFor(title: string): string {
  const name = fileName(title.replace(/^[.~\s]+/, '').replace(/[\\:*?"<>|\p{Cf}]/gu, '_'));
  return isProtected(`in/${name}`) || /^git~/i.test(name) ? `_${name}` : name;
}

const withKey = (path: string, key: string): string => path.replace(/(\.\w+)?$/, ` (${sha256(key).slice(0, 6)})$1`);

/** Where each is copied to. Those that would meet, in any letter case, are told apart by their keys. */
export function pathsFor(folder: string, documents: ShelvedDocument[]): Map<string, ShelvedDocument> {
  const wanted = documents.map((document) => {
    const name = nameFor(document.form === 'file' ? document.title : `${document.title}.md`);
    const whole = [folder, ...document.above.map(nameFor), name].join('/');
    return { document, path: Buffer.byteLength(whole) < LONGEST_PATH_BYTES - 10 ? whole : `${folder}/${name}` };
  });
  const folders = new Set<string>();
  for (const { path } of wanted)
    for (let above = posix.dirname(path); above.length > folder.length; above = posix.dirname(above))
      folders.add(above.toLowerCase());
  const byPath = Map.groupBy(wanted, ({ path }) => path.toLowerCase());
  const isShared = (path: string): boolean => folders.has(path) || (byPath.get(path)?.length ?? 0) > 1;
  return new Map(
    wanted.map(({ path, document }) => [isShared(path.toLowerCase()) ? withKey(path, document.key) : path, document]),
  );
}
