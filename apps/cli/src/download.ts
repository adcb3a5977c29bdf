import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

/** `-` is standard output. A file gets its name only when it is whole, and is closed to other users. */
export async function download(file: string, request: () => Promise<Response>): Promise<void> {
  const bytes = async function* (): AsyncGenerator<Uint8Array> {
    const { body } = await request();
    try {
      yield* body ?? [];
    } catch (cause) {
      throw new Error('The download broke off. Try again.', { cause });
    }
  };
  if (file === '-') return pipeline(bytes, process.stdout, { end: false });
  if (existsSync(file)) throw new Error(`${file} exists already. Remove it, or choose another name.`);
  const part = `${file}.part`;
  try {
    await pipeline(bytes, createWriteStream(part, { mode: 0o600, flush: true }));
    await rename(part, file);
  } finally {
    await rm(part, { force: true });
  }
  console.error(`Saved ${file}`);
}
