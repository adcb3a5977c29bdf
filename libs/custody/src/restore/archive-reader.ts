import { createHash } from 'node:crypto';
import { pipeline, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { z } from 'zod';
import { CodedError, parseJson, sha256 } from '#libs/foundation';
import { BACKUP, CHECKSUM, type EntryHeader, headingOf, Kind, MANIFEST, Manifest } from '../backup/format.js';

const Header = z.object({
  name: z.string(),
  type: z.enum(['file', 'directory', 'symlink']),
  mode: z.int(),
  size: z.int(),
  linkname: z.string().nullish(),
  pax: z.object({ comment: z.string().optional() }).nullish(),
});

export interface Entry extends EntryHeader {
  /** Has to be read to its end before the next entry is asked for. */
  bytes: AsyncIterable<Buffer>;
  /** All of them at once, for an entry that has a hash of its own. */
  checked(): Promise<Buffer>;
}

export function damaged(how: string, cause?: unknown): CodedError {
  return new CodedError('backup_damaged', `The backup is damaged or was cut short (${how}). Nothing was restored.`, {
    cause,
  });
}

const notABackup = (): CodedError =>
  new CodedError('not_a_backup', 'This is not a file that "workmate backup" has made. Nothing was restored.');

export interface OpenBackup {
  manifest: Manifest;
  /** Those after the manifest. It ends without an error only if the whole archive is as it was written. */
  entries: AsyncIterable<Entry>;
}

/** Reads no further than the manifest. */
export async function openBackup(input: Readable): Promise<OpenBackup> {
  const entries = entriesOf(input);
  const first = await entries.next();
  if (first.done || first.value.name !== MANIFEST) throw notABackup();
  const content = parseJson((await first.value.checked()).toString());
  const kind = Kind.safeParse(content).data;
  if (!kind) throw notABackup();
  if (kind.version !== BACKUP.version)
    throw new CodedError(
      'backup_too_new',
      `The backup has format ${kind.version}, and this Workmate reads format ${BACKUP.version}. Restore it with the version that made it, or a later one.`,
    );
  const manifest = Manifest.safeParse(content).data;
  if (!manifest) throw damaged('its manifest is not complete');
  return { manifest, entries };
}

async function* entriesOf(input: Readable): AsyncGenerator<Entry, void> {
  const tar = extract();
  const sources = tar[Symbol.asyncIterator]();
  let inputError: Error | undefined;
  const gunzip = createGunzip();
  // An error of the input itself reaches it before the other streams.
  input.once('error', (error) => (inputError = gunzip.errored ? undefined : error));
  const unpacked = Promise.withResolvers<Error | null | undefined>();
  pipeline(input, gunzip, tar as unknown as NodeJS.WritableStream, unpacked.resolve);
  const checksum = createHash('sha256');
  let [count, isSealed] = [0, false];
  const explained = (error: Error): Error =>
    inputError ?? (count === 0 && /header/i.test(error.message) ? notABackup() : damaged(error.message, error));

  for (;;) {
    const next = await sources.next().catch((error: Error) => Promise.reject(explained(error)));
    if (next.done) break;
    const source = next.value as AsyncIterable<Buffer>;
    const header = Header.safeParse(next.value.header).data;
    if (!header || isSealed) throw count === 0 ? notABackup() : damaged('it has an entry that does not belong');
    count++;
    const expected = header.name === CHECKSUM ? checksum.copy().digest('hex') : undefined;
    checksum.update(headingOf(header));
    const bytes = (async function* (): AsyncGenerator<Buffer> {
      try {
        for await (const chunk of source) {
          checksum.update(chunk);
          yield chunk;
        }
      } catch (error) {
        throw explained(error as Error);
      }
    })();
    const checked = async (): Promise<Buffer> => {
      const content = await buffer(bytes);
      if (sha256(content) !== header.pax?.comment) throw damaged(`${header.name} does not match its hash`);
      return content;
    };
    if (!expected) yield { ...header, bytes, checked };
    else if ((await buffer(bytes)).toString().trim() === expected) isSealed = true;
    else throw damaged('it does not match its checksum');
  }
  const error = await unpacked.promise;
  if (error) throw explained(error);
  if (!isSealed) throw count === 0 ? notABackup() : damaged('its end is missing');
}
