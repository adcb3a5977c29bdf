import { type App, type Content, type Enclosure, patiently, unlessPassing } from '#libs/conversations';
import type { FeishuHistory } from './history.js';
import { contentOf, Deferred, isOwn, type Item } from './messages.js';
import type { FeishuPeople } from './people.js';

/** Fetches the message that one quotes, and the messages of a forwarded bundle. */
export async function withEnclosures(
  { deferred = '{}', ...content }: Content,
  { history, people, app }: { history: FeishuHistory; people: FeishuPeople; app: App },
  signal: AbortSignal,
): Promise<Content> {
  const { quoted, bundle } = Deferred.parse(JSON.parse(deferred));
  const read = async (id: string | undefined): Promise<Item[]> =>
    (id ? await patiently(() => history.read(id), signal).catch(unlessPassing) : undefined) ?? [];
  const [quotedItems, bundleItems] = [await read(quoted), await read(bundle)];
  const quote = quotedItems.find(({ message_id, deleted }) => message_id === quoted && !deleted);
  const forwarded = [...quotedItems, ...bundleItems].filter(({ upper_message_id }) => upper_message_id);

  const senders = [...(quote ? [quote] : []), ...forwarded].map(({ sender }) => sender);
  const ids = new Set(senders.filter(({ sender_type }) => sender_type === 'user').map(({ id }) => id));
  const names = await patiently(() => people.names([...ids]), signal);
  const authorOf = ({ sender }: Item): string =>
    isOwn(sender, app) ? app.name : (names.get(sender.id) ?? (sender.sender_type === 'user' ? 'Someone' : 'A bot'));

  const enclosures = forwarded.map((item): Enclosure => {
    const { text, files } = contentOf(item);
    // Feishu gives out no file that is inside a bundle.
    return { kind: 'forwarded', author: authorOf(item), text: files ? `${text} [its files are unreadable]` : text };
  });
  if (bundle && bundleItems.length === 0)
    enclosures.push({ kind: 'forwarded', author: 'Someone', text: '[unreadable]' });
  const quotedContent = quote && contentOf(quote);
  if (quoted)
    enclosures.unshift({
      kind: 'quoted',
      author: quote ? authorOf(quote) : 'Someone',
      text: quotedContent?.text ?? '[recalled or unreadable]',
    });
  return { ...content, enclosures, files: [...(content.files ?? []), ...(quotedContent?.files ?? [])] };
}
