import { execFile } from 'node:child_process';

export const MEASURE_SECONDS = 300;
/** An emptied desk keeps its four folders. */
const EMPTY_KB = 64;

/** Lists each desk of a folder with its size, and the folder itself last. It follows no link. */
export const measureCommand = (folder: string): string[] => ['du', '-kx', '-d', '1', folder];

/** In bytes, by conversation, leaving out the empty. Only the runner names desks, so no line is of an agent's making. */
export function readSizes(listing: string, folder: string): Map<string, number> {
  // Files that vanish on the way make `du` fail, so its last line has to tell whether it got to the end.
  if (!listing.endsWith(`\t${folder}\n`)) throw new Error('The desks could not be measured.');
  const desks = Array.from(listing.matchAll(/^(\d+)\t.*\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/gm));
  return new Map(desks.flatMap(([, kb, id = '']) => (Number(kb) > EMPTY_KB ? [[id, Number(kb) * 1024] as const] : [])));
}

/** What a child prints, however it ends. */
export function listingOf([command = '', ...args]: string[], path: string | undefined): Promise<string> {
  const options = { env: { PATH: path }, timeout: MEASURE_SECONDS * 1000, maxBuffer: 2 ** 26 };
  return new Promise((resolve) => execFile(command, args, options, (_error, said) => resolve(said)));
}
