import { existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { intoFile } from './whole-file.js';

/** `-` is standard output. */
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
  await intoFile(file, (output) => pipeline(bytes, output));
  console.error(`Saved ${file}`);
}
