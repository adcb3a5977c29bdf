import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { packageFile, parseJson } from '#libs/foundation';
import type { Desk } from '#libs/sandbox';
import type { Part } from './passages.js';
import { Problem } from './problems.js';

export const MOST_TEXT_BYTES = 5 * 2 ** 20;
const SECONDS_PER_FILE = 120;
const MEMORY_KB = 2 ** 20;
/** Of `timeout`, and of a process that was killed. */
const OUT_OF_MEANS = [124, 137, null];

/** The readers that the templates give to bots. */
const READERS = ['files.py', 'sheets.py', 'text.py'];

const SCRIPT = `cd "$HOME"; rm -f "$2"
  python3 -c 'import charset_normalizer, docx, olefile, openpyxl, pdfminer, xlrd' || exit 127
  ulimit -d ${MEMORY_KB}; python3 -m tools.text "$1" "$2"; status=$?
  rm -f "$1"; exit $status`;

const Extracted = z.union([
  z.object({ parts: z.array(z.object({ place: z.string(), text: z.string() })) }),
  z.object({ problem: Problem }),
]);
export type Extracted = { parts: Part[] } | { problem: Problem };

/** No document is parsed on the host. */
export async function extract(
  desk: Desk,
  file: { path: string; size: number; bytes: Readable },
  signal: AbortSignal,
): Promise<Extracted> {
  const sources = READERS.map(
    async (name) =>
      [`home/tools/${name}`, await readFile(packageFile(`templates/bots/office/tools/${name}`), 'utf8')] as const,
  );
  const input = await desk.put(
    `document${posix
      .extname(file.path)
      .replace(/[^\w.]/g, '')
      .slice(0, 10)}`,
    file.size,
    file.bytes,
    signal,
  );
  const output = `${desk.found.folder}/home/tmp/text.json`;
  const files = Object.fromEntries(await Promise.all(sources));
  const job = {
    script: SCRIPT,
    args: [input, output],
    files,
    env: { OPENBLAS_NUM_THREADS: '1' },
    seconds: SECONDS_PER_FILE,
  };
  const { code } = await desk.run(job, signal);
  if (code === 127) return { problem: 'no_toolbox' };
  // JSON doubles the size of Chinese.
  const json = await desk.read(output, 2 * MOST_TEXT_BYTES, signal);
  if (json === 'too_large' || OUT_OF_MEANS.includes(code)) return { problem: 'too_large' };
  return Extracted.safeParse(parseJson(json.toString())).data ?? { problem: 'corrupt' };
}
