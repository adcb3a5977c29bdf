import { Readable } from 'node:stream';
import { type FileLink, PlatformError } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import { rateLimited, unanswered } from '../wire.js';
import type { DiscordApi } from './api.js';
import type { DiscordHistory } from './history.js';
import { attachmentsOf, FileSource } from './messages.js';

const FILE_ORIGINS = ['https://cdn.discordapp.com', 'https://media.discordapp.net'];

/** A file's address expires within a day, so its message is fetched again for a new one. */
export async function downloadFile(
  link: FileLink,
  { api, history, outbound }: { api: DiscordApi; history: DiscordHistory; outbound: Outbound },
  signal: AbortSignal,
): Promise<Readable> {
  const source = FileSource.parse(JSON.parse(link.source));
  const message = await history.message(source.channel, source.message);
  const attachment = message && attachmentsOf(message).find(({ id }) => id === source.attachment);
  if (!attachment) throw new PlatformError('rejected', 'file_gone', 'The file has been deleted.');
  const url = URL.parse(attachment.url);
  if (!url || !(FILE_ORIGINS.includes(url.origin) || api.isOnConfiguredHost(url)))
    throw new PlatformError('rejected', 'file_elsewhere', 'The file is not stored at Discord.');
  const response = await outbound.fetch(url, { signal }).catch((error: unknown) => {
    throw unanswered('Discord', error);
  });
  if (response.ok) return Readable.from(response.body ?? [], { objectMode: false });
  await response.body?.cancel().catch(() => undefined);
  const { status } = response;
  if (status === 429) throw rateLimited('Discord', Number(response.headers.get('retry-after')));
  if (status >= 500) throw unanswered('Discord', undefined);
  throw new PlatformError(
    'rejected',
    `discord:http_${status}`,
    `Discord answered with the status ${status} for the file.`,
  );
}
