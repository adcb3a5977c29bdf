import { Readable } from 'node:stream';
import getRawBody from 'raw-body';
import { z } from 'zod';
import {
  type DocumentEntry,
  type Documents,
  MAX_FILE_BYTES,
  type Reader,
  type ShelvedDocument,
} from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { PlatformId, unanswered } from '../../wire.js';
import { dataOf, type FeishuApi } from '../api.js';
import { Access } from './access.js';
import { Drive, WikiNode } from './drive.js';
import { type Link, readLink } from './links.js';
import { baseSettings, baseText, spreadsheetText } from './tables.js';

const FORMS: Record<string, DocumentEntry['form']> = { docx: 'text', sheet: 'text', bitable: 'text', file: 'file' };

const Space = dataOf({ space: z.object({ name: z.string() }) });
const DriveFile = z.object({
  token: PlatformId,
  name: z.string().default(''),
  type: z.string(),
  url: z.url({ protocol: /^https$/ }),
  modified_time: z.string().default(''),
});

const NOT_A_SHELF = new Refusal('invalid', 'invalid_link', 'url: must lead to a folder, a wiki, or a page of a wiki');
const NOT_A_DOCUMENT = new Refusal(
  'invalid',
  'invalid_link',
  'This leads to a folder or a whole wiki. Ask for the link of one document.',
);

function entryOf(type: string, token: string, fields: Omit<DocumentEntry, 'form' | 'source'>): DocumentEntry {
  return {
    ...fields,
    title: fields.title.trim() || 'Untitled',
    form: FORMS[type] ?? 'unsupported',
    source: `${type} ${token}`,
  };
}

function entryOfNode(
  { origin }: Link,
  { node_token: key, obj_type, obj_token, title, obj_edit_time }: WikiNode,
): DocumentEntry {
  return entryOf(obj_type, obj_token, { key, title, url: `${origin}/wiki/${key}`, version: obj_edit_time });
}

/** Docs, wikis, sheets, Bases and files, through a bot's own app. */
export class FeishuDocuments implements Documents {
  constructor(
    private readonly api: FeishuApi,
    private readonly appName: string,
  ) {}

  async find(typed: string, reader: Reader, signal: AbortSignal): Promise<DocumentEntry & { isRestricted: boolean }> {
    const [link, drive] = [readLink(typed), this.drive(signal)];
    const { type, token } = link;
    if (type === 'space' || type === 'folder') throw NOT_A_DOCUMENT;
    let entry: DocumentEntry;
    let owner: string | undefined;
    if (type === 'wiki') {
      const node = await drive.node(token);
      // A shortcut can be open to more people than what it leads to.
      if (node.node_type !== 'origin')
        throw new Refusal('invalid', 'invalid_link', 'This is a shortcut. Ask for the link of the page itself.');
      [entry, owner] = [entryOfNode(link, node), node.owner];
    } else {
      const { title, owner_id, latest_modify_time: version } = await drive.meta(token, type);
      const word = { doc: 'docs', sheet: 'sheets', bitable: 'base', mindnote: 'mindnotes' }[type as string] ?? type;
      [entry, owner] = [
        entryOf(type, token, { key: token, title, url: `${link.origin}/${word}/${token}`, version }),
        owner_id,
      ];
    }
    const [kind, object = ''] = entry.source.split(' ');
    const needsFullAccess = kind === 'bitable' && (await baseSettings(drive, object)).is_advanced;
    return { ...entry, ...(await new Access(drive, reader).require({ token, type, owner, needsFullAccess })) };
  }

  async titleOfShelf(typed: string, signal: AbortSignal): Promise<string> {
    const [{ type, token }, drive] = [readLink(typed), this.drive(signal)];
    if (type === 'wiki') return (await drive.node(token)).title;
    if (type === 'folder') return (await drive.meta(token, type)).title;
    if (type !== 'space') throw NOT_A_SHELF;
    return (await drive.call(Space, (client) => client.wiki.space.get({ path: { space_id: token } }))).space.name;
  }

  async list(typed: string, most: number, signal: AbortSignal): Promise<ShelvedDocument[]> {
    const [link, drive] = [readLink(typed), this.drive(signal)];
    const found: ShelvedDocument[] = [];
    let seen = 0;
    const count = (): void => {
      if (++seen > most)
        throw new Refusal(
          'too_large',
          'too_many_documents',
          `It holds more than ${most} documents. Choose parts of it.`,
        );
    };
    // Shortcuts are left out: they can lead out of what the admin has chosen, or in a circle.
    const walkWiki = async (
      space_id: string,
      parent_node_token: string | undefined,
      above: string[],
    ): Promise<void> => {
      const nodes = drive.each('items', WikiNode, (client, page_token) =>
        client.wiki.spaceNode.list({ path: { space_id }, params: { parent_node_token, page_size: 50, page_token } }),
      );
      for await (const node of nodes) await takeNode(node, above);
    };
    const takeNode = async (node: WikiNode, above: string[]): Promise<void> => {
      count();
      if (node.node_type !== 'origin') return;
      const entry = entryOfNode(link, node);
      found.push({ ...entry, above });
      if (node.has_child) await walkWiki(node.space_id, node.node_token, [...above, entry.title]).catch(unlessClosed);
    };
    const walkFolder = async (folder_token: string, above: string[]): Promise<void> => {
      const files = drive.each('files', DriveFile, (client, page_token) =>
        client.drive.file.list({ params: { folder_token, page_size: 200, page_token, order_by: 'CreatedTime' } }),
      );
      for await (const { type, token, name: title, url, modified_time: version } of files) {
        count();
        if (type === 'folder') await walkFolder(token, [...above, title]).catch(unlessClosed);
        else if (type !== 'shortcut')
          found.push({ ...entryOf(type, token, { key: token, title, url, version }), above });
      }
    };
    if (link.type === 'folder') await walkFolder(link.token, []);
    else if (link.type === 'space') await walkWiki(link.token, undefined, []);
    else if (link.type === 'wiki') await takeNode(await drive.node(link.token), []);
    else throw NOT_A_SHELF;
    return found;
  }

  async read({ source }: DocumentEntry, signal: AbortSignal): Promise<Buffer> {
    const [[type, token = ''], drive] = [source.split(' '), this.drive(signal)];
    if (type === 'sheet') return Buffer.from(await spreadsheetText(drive, token));
    if (type === 'bitable') return Buffer.from(await baseText(drive, token));
    if (type === 'file') return this.download(drive, token);
    if (type !== 'docx')
      throw new Refusal(
        'invalid',
        'unsupported',
        'Slides, mind maps and old-style docs cannot be read. Export it as PDF or Word.',
      );
    const Text = dataOf({ content: z.string().default('') });
    return Buffer.from(
      (await drive.call(Text, (client) => client.docx.document.rawContent({ path: { document_id: token } }))).content,
    );
  }

  private async download(drive: Drive, file_token: string): Promise<Buffer> {
    const stream = await drive.call(z.instanceof(Readable), async (client) =>
      (await client.drive.file.download({ path: { file_token } })).getReadableStream(),
    );
    return getRawBody(stream, { limit: MAX_FILE_BYTES }).catch((error: { type?: string }) => {
      stream.destroy();
      if (error.type !== 'entity.too.large') throw unanswered('Feishu', error);
      throw new Refusal('too_large', 'too_large', `The file is too large: ${MAX_FILE_BYTES / 2 ** 20} MB can be read.`);
    });
  }

  private drive(signal: AbortSignal): Drive {
    return new Drive(this.api, this.appName, signal);
  }
}

function unlessClosed(error: unknown): void {
  if (!(error instanceof Refusal && error.code === 'document_closed')) throw error;
}
