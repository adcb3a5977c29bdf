import type { TenantTx } from '#libs/tenancy';
import { copiesOf, eraseMessages, replaceContent } from '../buffer.js';
import { addMessage } from '../messages.js';
import type { TurnPort } from '../turn-port.js';
import type { Content } from './port.js';

/**
 * Edits a stored message or, with no `edit`, erases it. A session that has had the old words cannot unread them,
 * so its next turn is told.
 */
export async function correctMessage(
  tx: TenantTx,
  turns: TurnPort,
  {
    senderKey,
    edit,
    keepDays,
  }: { senderKey: string; edit: { content: Content; at: Date } | undefined; keepDays: number },
): Promise<void> {
  const all = await copiesOf(tx, senderKey);
  const copies = all.filter(({ mark }) => mark !== 'edited' && mark !== 'recalled');
  const content = edit?.content;
  if (edit && copies.some(({ editedAt }) => editedAt && editedAt > edit.at)) return;
  if (edit) for (const { id } of copies) await replaceContent(tx, id, edit.content, edit.at);
  if (edit && copies.every(({ text }) => text === edit.content.text)) return;
  await eraseMessages(
    tx,
    all.filter((copy) => !content || !copies.includes(copy)).map(({ id }) => id),
  );
  const trigger = copies.find(({ kind }) => kind === 'trigger');
  if (trigger) await turns.retract(tx, trigger.id, content?.text ?? '');
  for (const { kind, turnId, conversationId, memberId, authorKey, authorName, sentAt } of copies) {
    const isRoomsCopy = kind === 'observe' && turnId === trigger?.turnId;
    if (!turnId || isRoomsCopy || (await turns.isWaiting(tx, turnId))) continue;
    addMessage(tx, {
      conversationId,
      kind: 'observe',
      mark: content ? 'edited' : 'recalled',
      senderKey: `${senderKey}!`,
      memberId: memberId ?? undefined,
      authorKey,
      authorName,
      content: content ? { ...content, files: [] } : { text: '' },
      sentAt,
      keepDays,
    });
  }
}
