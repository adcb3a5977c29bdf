import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { sha256 } from '#libs/foundation';
import { CHECKSUM, type EntryHeader, headingOf } from './format.js';

/** Most files are git's objects, which are small and compressed already. */
const READ_WHOLE_BYTES = 2 ** 20;
const COMPRESSION = 3;

/** Each method resolves when there is room for more, so little is held in memory. */
export class ArchiveWriter {
  private readonly tar = pack();
  private readonly checksum = createHash('sha256');

  /** Unless `fill` succeeds, the archive gets no end, and no restore takes it. */
  static async write<Result>(
    output: Writable,
    signal: AbortSignal,
    fill: (archive: ArchiveWriter) => Promise<Result>,
  ): Promise<Result> {
    const archive = new ArchiveWriter();
    const { tar, checksum } = archive;
    const sent = pipeline(Readable.from(tar), createGzip({ level: COMPRESSION }), output, { signal });
    const filled = fill(archive).then((result) => {
      tar.entry({ name: CHECKSUM, mode: 0o600 }, `${checksum.digest('hex')}\n`);
      tar.finalize();
      return result;
    });
    try {
      return (await Promise.all([filled, sent]))[0];
    } finally {
      tar.on('error', () => undefined).destroy(new Error('The archive is closed.'));
      await sent.catch(() => undefined);
    }
  }

  /** It has a hash of its own, so that a reader can act on it before the archive's end. */
  addChecked(name: string, bytes: Buffer): Promise<void> {
    return this.add({ name, type: 'file', mode: 0o600, size: bytes.length }, bytes, { comment: sha256(bytes) });
  }

  addContent(name: string, bytes: Buffer, mode = 0o600): Promise<void> {
    return this.add({ name, type: 'file', mode, size: bytes.length }, bytes);
  }

  addFolder(name: string, mode = 0o700): Promise<void> {
    return this.add({ name, type: 'directory', mode, size: 0 }, Buffer.alloc(0));
  }

  addLink(name: string, linkname: string): Promise<void> {
    return this.add({ name, type: 'symlink', mode: 0o777, size: 0, linkname }, Buffer.alloc(0));
  }

  /** False if there is no such file. */
  async addFile(name: string, path: string): Promise<boolean> {
    const file = await open(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (!file) return false;
    try {
      const stats = await file.stat();
      const [mode, size] = [stats.mode & 0o777, stats.size];
      if (size <= READ_WHOLE_BYTES) await this.addContent(name, await file.readFile(), mode);
      else await this.add({ name, type: 'file', mode, size }, file.createReadStream({ end: size - 1 }));
      return true;
    } finally {
      await file.close();
    }
  }

  private async add(header: EntryHeader, bytes: Buffer | AsyncIterable<Buffer>, pax?: object): Promise<void> {
    this.checksum.update(headingOf(header));
    const done = Promise.withResolvers<void>();
    const sink = this.tar
      .entry({ ...header, linkname: header.linkname ?? undefined, pax }, (error) =>
        error ? done.reject(error) : done.resolve(),
      )
      .on('error', () => undefined);
    const write = async (): Promise<void> => {
      for await (const chunk of Buffer.isBuffer(bytes) ? [bytes] : bytes) {
        this.checksum.update(chunk);
        if (chunk.length > 0 && !sink.write(chunk)) await new Promise<void>((resolve) => sink.once('drain', resolve));
      }
      sink.end(undefined);
    };
    await Promise.all([done.promise, header.type === 'file' && write()]);
  }
}
