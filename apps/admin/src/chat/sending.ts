import { client, rawBody } from '../api/client';
import { MAX_UPLOAD_MB, refuseLarger } from '../api/transfers';
import { t } from '../language';
import { WEB_ROOM } from '../names';

/** Sending the same `id` again is safe. `randomUUID` would be missing on a page that is not served by HTTPS. */
export const newMessageId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Lets the bot's agent start while the person writes. If it fails, the first answer only takes longer. */
export function announceMessage(bot: string): void {
  const request = { params: { path: { bot } }, body: { room: WEB_ROOM } };
  client.POST('/api/v1/bots/{bot}/messages/expected', request).catch(() => undefined);
}

/** Resolves with Workmate's own answer, where no turn was started. */
export async function sendMessage(
  bot: string,
  { id, text }: { id: string; text: string },
  files: File[] = [],
): Promise<string | undefined> {
  const params = { path: { bot } };
  const words = text.trim() ? text : files.map(({ name }) => name).join(', ');
  const message = {
    room: WEB_ROOM,
    id,
    text: words,
    holdWork: true,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    language: t('en', 'zh') as 'en' | 'zh',
  } as const;
  if (files.length === 0)
    return (await client.POST('/api/v1/bots/{bot}/messages', { params, body: message })).data?.reply;
  refuseLarger(
    MAX_UPLOAD_MB,
    t('this message', '这条消息'),
    files.reduce((sum, { size }) => sum + size, 0),
  );
  const form = new FormData();
  form.append('message', JSON.stringify(message));
  for (const file of files) form.append('files', file);
  return (await client.POST('/api/v1/bots/{bot}/messages/with-files', { params, ...rawBody(form) })).data?.reply;
}
