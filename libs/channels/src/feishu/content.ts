import { z } from 'zod';
import type { Content, FileLink } from '#libs/conversations';
import { parseJson } from '#libs/foundation';
import { PlatformId, readable } from '../wire.js';

const DEEPEST_NESTING = 30;

/** The fields that carry words in the nodes of posts and cards. Whatever else a node holds is walked. */
const Node = z
  .looseObject({
    tag: z.string(),
    text: z.string().optional().catch(undefined),
    href: z.string(),
    url: z.string(),
    language: z.string(),
    user_id: z.string(),
    user_name: z.string(),
    emoji_type: z.string(),
    image_key: PlatformId,
    file_key: PlatformId,
    file_name: z.string(),
  })
  .partial();
const Table = z.object({
  tag: z.literal('table'),
  columns: z.array(z.object({ name: z.string(), display_name: z.string().optional() })),
  rows: z.array(z.record(z.string(), z.unknown())),
});
const Fields = z.record(z.string(), z.unknown());
/** Files that were sent with a caption, or several at once. */
const WithFiles = z.object({
  files: readable(
    z.object({ file_key: PlatformId, file_name: z.string().default('file'), is_folder: z.boolean().optional() }),
  ),
});

const inOneLanguage = (versions: unknown): unknown => Object.values(Fields.safeParse(versions).data ?? {})[0];

/** The keys under which posts and cards hold further nodes, in reading order. */
const CONTAINERS = [
  'header',
  'title',
  'subtitle',
  'text',
  'content',
  'body',
  'elements',
  'columns',
  'fields',
  'actions',
  'extra',
];

export const FileSource = z.object({ messageId: z.string(), key: z.string(), type: z.enum(['file', 'image']) });

/** Reads a message's `content`. Mentions stay as Feishu's placeholders, such as `@_user_1`. */
export function readContent(type: string, json: string, messageId: string): Content {
  const files: FileLink[] = [];
  const attach = (kind: 'file' | 'image', key: string | undefined, name: string): string => {
    const source: Partial<z.infer<typeof FileSource>> = { messageId, key, type: kind };
    if (key) files.push({ name, source: JSON.stringify(source) });
    return `[${name}]`;
  };

  function wordsOf(value: unknown, depth: number, separator = '\n'): string {
    if (typeof value === 'string' || typeof value === 'number') return String(value);
    if (typeof value !== 'object' || value === null || depth > DEEPEST_NESTING) return '';
    if (Array.isArray(value)) {
      // In a post, each inner list is one line.
      const lines = value.map((item) => wordsOf(item, depth + 1, Array.isArray(item) ? '' : '\n'));
      return lines.join(separator);
    }
    const table = Table.safeParse(value).data;
    if (table) {
      const head = table.columns.map(({ name, display_name }) => display_name ?? name);
      const rows = table.rows.map((row) => table.columns.map(({ name }) => wordsOf(row[name], depth + 1, ', ')));
      return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
    }
    const node = Node.safeParse(value).data;
    switch (node?.tag) {
      case 'a':
        return node.href && node.href !== node.text ? `[${node.text ?? ''}](${node.href})` : (node.text ?? '');
      case 'at':
        return node.user_id === 'all'
          ? '@_all'
          : node.user_id?.startsWith('@_')
            ? node.user_id
            : `@${node.user_name ?? ''}`;
      case 'code_block':
        return `\`\`\`${node.language?.toLowerCase() ?? ''}\n${node.text ?? ''}\n\`\`\``;
      case 'button':
        return [wordsOf(Fields.parse(value).text, depth + 1), node.url].filter(Boolean).join(' ');
      case 'emotion':
        return `:${node.emoji_type ?? ''}:`;
      case 'hr':
        return '---';
      case 'img':
        // Feishu gives out no file of a card.
        return type === 'post' ? attach('image', node.image_key, 'image') : '[image, unreadable]';
      case 'media':
        return attach('file', node.file_key, node.file_name ?? 'video');
      default: {
        const fields = Fields.safeParse(value).data ?? {};
        return CONTAINERS.map((key) => wordsOf(fields[key] ?? inOneLanguage(fields[`i18n_${key}`]), depth + 1))
          .filter(Boolean)
          .join('\n');
      }
    }
  }

  const content = Fields.safeParse(parseJson(json)).data ?? {};
  const node = Node.safeParse(content).data ?? {};
  const text = {
    text: () => node.text,
    post: () => {
      const post = 'content' in content ? content : inOneLanguage(content);
      const attached = [...new Set([content, post])].flatMap((each) => WithFiles.safeParse(each).data?.files ?? []);
      const names = attached.map(({ file_key, file_name, is_folder }) =>
        is_folder ? `[folder ${file_name}, unreadable]` : attach('file', file_key, file_name),
      );
      return [wordsOf(post, 0), ...names].join('\n');
    },
    interactive: () => wordsOf(content, 0),
    image: () => attach('image', node.image_key, 'image'),
    file: () => attach('file', node.file_key, node.file_name ?? 'file'),
    media: () => attach('file', node.file_key, node.file_name ?? 'video'),
  };
  const read = Object.hasOwn(text, type) ? text[type as keyof typeof text]()?.trim() : undefined;
  return read
    ? { text: read, ...(files.length > 0 && { files }) }
    : { text: `[${type} message, unreadable]`, unreadable: type };
}
