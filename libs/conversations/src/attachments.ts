import { createReadStream } from 'node:fs';
import { access, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { Inject, Injectable } from '@nestjs/common';
import { fileTypeFromBuffer } from 'file-type';
import { v7 as newId } from 'uuid';
import { CONFIG, type Config, storableText } from '#libs/foundation';
import { bytesOnDisk } from '#libs/storage';
import { TenantDb, type TenantTx } from '#libs/tenancy';

export const MAX_FILE_BYTES = 50 * 2 ** 20;
const PART = '.part';
const MAX_NAME_BYTES = 240;
/** What both the models and the platforms show as a picture. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const IMAGE_NAME = /^(|\.(png|jpe?g|gif|webp))$/i;

export interface Attachment {
  id: string;
  key: string;
  /** Safe as one part of a path. */
  name: string;
  /** Null until its bytes are stored. */
  size: number | null;
  imageType: string | null;
  /** Why its bytes never will be. */
  problem: 'too_large' | 'unavailable' | 'left_out' | null;
}

export const ATTACHMENT_COLUMNS = 'id, key, name, size, image_type as "imageType", problem';

/** Leaves a name as it is, unless no file could have it. */
export function fileName(given: string): string {
  const name = storableText(given)
    .replace(/[/\p{Cc}]/gu, '_')
    .trim();
  if (/^\.*$/.test(name)) return 'file';
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const extension = extname(name).length <= 10 ? extname(name) : '';
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - Buffer.byteLength(extension)));
  return name.slice(0, read) + extension;
}

interface NewAttachment {
  conversationId: string;
  owner: { messageId: string } | { turnId: string };
  /** The same key of the same owner is the same attachment. */
  key: string;
  name: string;
}

/** The row comes before the bytes, so that a crash leaves no file that nothing knows of. */
export async function addAttachment(
  tx: TenantTx,
  { conversationId, owner, key, name }: NewAttachment,
): Promise<Attachment> {
  const [messageId, turnId] = 'messageId' in owner ? [owner.messageId, null] : [null, owner.turnId];
  const [, [attachment]] = await Promise.all([
    tx.rows(
      `insert into attachment (id, conversation_id, message_id, turn_id, key, name) values ($1, $2, $3, $4, $5, $6)
       on conflict do nothing`,
      [newId(), conversationId, messageId, turnId, key, fileName(name)],
    ),
    tx.rows<Attachment>(
      `select ${ATTACHMENT_COLUMNS} from attachment where (message_id = $1 or turn_id = $2) and key = $3`,
      [messageId, turnId, key],
    ),
  ]);
  if (!attachment) throw new Error('An attachment has vanished.');
  return attachment;
}

export async function updateAttachment(
  tx: TenantTx,
  { id, name, size, imageType, problem }: Attachment,
): Promise<void> {
  await tx.rows('update attachment set name = $2, size = $3, image_type = $4, problem = $5 where id = $1', [
    id,
    name,
    size,
    imageType,
    problem,
  ]);
}

/** The newest files that people have given a conversation. */
export function attachmentsOfConversation(tx: TenantTx, conversationId: string, limit: number): Promise<Attachment[]> {
  return tx.rows<Attachment>(
    `select ${ATTACHMENT_COLUMNS} from attachment
     where conversation_id = $1 and message_id is not null and size is not null order by id desc limit $2`,
    [conversationId, limit],
  );
}

/** What a turn sends, in order, and what it would have sent but for its size. */
export function attachmentsOfTurn(tx: TenantTx, turnId: string): Promise<Attachment[]> {
  return tx.rows<Attachment>(
    `select ${ATTACHMENT_COLUMNS} from attachment where turn_id = $1 and (size is not null or problem is not null) order by id`,
    [turnId],
  );
}

const REMOVED_AT_ONCE = 500;
const REMOVE_OLD = `
  update attachment set size = null, problem = 'unavailable' where id in (
    select id from attachment a where size is not null and id < $1 and conversation_id <> all($3)
      and not exists (select from delivery where attachment_id = a.id and status = 'pending')
    limit $2)
  returning id`;

/** Attachments' bytes, which lie outside every sandbox and repository, under their ids. */
@Injectable()
export class AttachmentStore {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
  ) {}

  /** Resolves with the attachment as it now is. A picture that came without a name gets its extension. */
  async write(tenantId: string, attachment: Attachment, bytes: Buffer): Promise<Attachment> {
    const path = this.pathOf(tenantId, attachment.id);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // A turn that is taken up again may send a file anew, and a full disk must not spoil the first copy.
    await writeFile(path + PART, bytes, { flush: true });
    await rename(path + PART, path);
    const type = await fileTypeFromBuffer(bytes.subarray(0, 4096));
    // A text that begins with "GIF" looks like a picture too.
    const image =
      type && IMAGE_TYPES.includes(type.mime) && IMAGE_NAME.test(extname(attachment.name)) ? type : undefined;
    const name = image && !extname(attachment.name) ? `${attachment.name}.${image.ext}` : attachment.name;
    return { ...attachment, name, size: bytes.length, imageType: image?.mime ?? null, problem: null };
  }

  /** Rejects if its bytes are gone. */
  require(tenantId: string, id: string): Promise<void> {
    return access(this.pathOf(tenantId, id));
  }

  read(tenantId: string, id: string): Promise<Buffer> {
    return readFile(this.pathOf(tenantId, id));
  }

  stream(tenantId: string, id: string): Readable {
    return createReadStream(this.pathOf(tenantId, id));
  }

  async erase(tenantId: string, id: string): Promise<void> {
    for (const name of [id, id + PART]) await rm(this.pathOf(tenantId, name), { force: true });
  }

  bytesOf(tenantId: string): Promise<number> {
    return bytesOnDisk(this.pathOf(tenantId));
  }

  /** Their rows stay, with their names. Files that are still to be delivered are spared too. */
  async removeOlderThan(tenantId: string, days: number, sparedConversations: string[]): Promise<void> {
    for (let count = REMOVED_AT_ONCE; count === REMOVED_AT_ONCE;)
      count = await this.db.run(tenantId, async (tx) => {
        // An id begins with the time at which it was made.
        const before = newId({ msecs: Math.max(0, Date.now() - days * 24 * 3600_000) });
        const removed = await tx.rows<{ id: string }>(REMOVE_OLD, [before, REMOVED_AT_ONCE, sparedConversations]);
        for (const { id } of removed) await this.erase(tenantId, id);
        return removed.length;
      });
  }

  private pathOf(tenantId: string, id = ''): string {
    return join(this.config.dataFolder, 'tenants', tenantId, 'attachments', id);
  }
}
