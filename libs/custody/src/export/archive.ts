import { createHash } from 'node:crypto';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';

export type Content = AsyncIterable<Buffer | string> | Iterable<Buffer | string>;

/** A ZIP file that is written one entry at a time, as fast as it is read. */
export class Archive {
  private readonly zip = new ZipFile();
  private readonly closed = new AbortController();
  readonly output = this.zip.outputStream as Readable;
  /** Aborts when the reader has gone. */
  readonly signal = this.closed.signal;
  readonly entries: { path: string; bytes: number; sha256: string }[] = [];

  constructor() {
    this.zip.on('error', (error: Error) => this.output.destroy(error));
    this.output.once('close', () => this.closed.abort());
  }

  async add(path: string, content: Content, { compress = true } = {}): Promise<void> {
    const [hash, entry] = [createHash('sha256'), new PassThrough()];
    let bytes = 0;
    async function* measured(): AsyncGenerator<Buffer | string> {
      for await (const chunk of content) {
        hash.update(chunk);
        bytes += Buffer.byteLength(chunk);
        yield chunk;
      }
    }
    // Waits for the entry to be taken, or many small ones would pile up in memory.
    const taken = new Promise((resolve) => entry.once('close', resolve));
    const abandon = (): void => void entry.destroy();
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', abandon);
    this.zip.addReadStream(entry, path, { compress, mode: 0o100600 });
    await Promise.all([pipeline(measured(), entry), taken]).finally(() =>
      this.signal.removeEventListener('abort', abandon),
    );
    this.entries.push({ path, bytes, sha256: hash.digest('hex') });
  }

  end(): void {
    this.zip.end();
  }
}
