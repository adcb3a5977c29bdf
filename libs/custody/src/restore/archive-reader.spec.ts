import { randomBytes } from 'node:crypto';
import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ArchiveWriter } from '../backup/archive-writer.js';
import { BACKUP, MANIFEST } from '../backup/format.js';
import { openBackup } from './archive-reader.js';

const manifest = {
  ...BACKUP,
  madeAt: '2026-01-02T03:04:05.000Z',
  keyFingerprint: 'f',
  migrations: [],
  tables: {},
  sequences: {},
};
const FILES = {
  [`data/runtimes/${'茶壶/'.repeat(40)}a`]: randomBytes(200_000),
  'data/runtimes/empty': Buffer.alloc(0),
};

function write(output: Writable, last: () => unknown = () => undefined) {
  return ArchiveWriter.write(output, new AbortController().signal, async (archive) => {
    await archive.addChecked(MANIFEST, Buffer.from(JSON.stringify(manifest)));
    for (const [name, bytes] of Object.entries(FILES)) await archive.addContent(name, bytes);
    await last();
  });
}

async function written() {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), write(output)]))[0];
}

async function read(input: Buffer | AsyncIterable<Buffer>) {
  const backup = await openBackup(Readable.from(input));
  const files = {};
  for await (const { name, bytes } of backup.entries) files[name] = (await buffer(bytes)).toString('hex');
  return { manifest: backup.manifest, files };
}

it('reads what was written, with long names and empty files', async () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, bytes]) => [name, bytes.toString('hex')]));
  expect(await read(await written())).toEqual({ manifest, files });
});

it('refuses an archive wherever it is cut, also if it was packed again', async () => {
  const bytes = await written();
  const tar = gunzipSync(bytes);
  const cuts = [
    ...[1, 20, 300, 100_000, -9, -8, -1].map((end) => bytes.subarray(0, end)),
    ...[600, 2048, 2560, 100_000, -2048, -1536].map((end) => gzipSync(tar.subarray(0, end))),
  ];
  for (const cut of cuts) await expect(read(cut)).rejects.toThrow(/damaged or was cut short|not a file that/);
});

it('refuses a changed byte that gzip does not show', async () => {
  const tar = gunzipSync(await written());
  tar[100_000] ^= 1;
  await expect(read(gzipSync(tar))).rejects.toThrow('does not match its checksum');
});

it("does not call the input's own failure damage", async () => {
  const bytes = await written();
  async function* failing() {
    yield bytes.subarray(0, 100_000);
    throw new Error('The disk is gone.');
  }
  await expect(read(failing())).rejects.toThrow(/^The disk is gone/);
});

it('ends with the error of a full disk, or of what was being written', async () => {
  const full = new Writable({ write: (_bytes, _encoding, done) => done(new Error('No space left')) });
  await expect(write(full)).rejects.toThrow('No space left');
  const failure = () => Promise.reject(new Error('The database is gone.'));
  await expect(write(new PassThrough().resume(), failure)).rejects.toThrow('The database is gone.');
});
