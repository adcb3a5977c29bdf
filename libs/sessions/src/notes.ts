import { v7 as newId } from 'uuid';
import { storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

/** What has happened to an agent's work behind its back. It is told with its next request. */
export interface Note {
  id: string;
  text: string;
}

export async function addNote(tx: TenantTx, conversationId: string, text: string): Promise<void> {
  await tx.rows('insert into note (conversation_id, id, text) values ($1, $2, $3)', [
    conversationId,
    newId(),
    storableText(text),
  ]);
}

export function untoldNotes(tx: TenantTx, conversationId: string): Promise<Note[]> {
  return tx.rows<Note>('select id, text from note where conversation_id = $1 order by id', [conversationId]);
}

export async function forgetNotes(tx: TenantTx, conversationId: string, notes: Note[]): Promise<void> {
  if (notes.length === 0) return;
  await tx.rows('delete from note where conversation_id = $1 and id = any($2)', [
    conversationId,
    notes.map(({ id }) => id),
  ]);
}
