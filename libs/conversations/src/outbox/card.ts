import { storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { type Card, typedForm } from '#libs/turn-view';
import type { Conversation } from '../conversation.js';
import type { Language } from '../language.js';
import { fenced, literally } from '../words.js';
import { addDelivery, type Occasion } from './delivery.js';

export interface StoredCard {
  id: string;
  conversationId: string;
  turnId: string;
  language: Language;
}

/** For a platform that refuses the card itself. "!" begins a command everywhere. */
export function cardAsMarkdown({ title, sections, selects, buttons, footer }: Card): string {
  const lines = (texts: string[]): string => texts.map(literally).join('\n');
  return [
    `**${literally(title)}**`,
    ...sections.map((section) => ('code' in section ? fenced(section.code) : lines(section.lines))),
    ...selects.map(({ label, options }) => lines([label, ...options])),
    buttons.map((button) => `\`${typedForm(button, '!')}\` ${literally(button.label)}`).join(' · '),
    literally(footer ?? ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Posts a card in its conversation's order or, if it is there already, changes it. A routine change gives way to others. */
export async function showCard(
  tx: TenantTx,
  conversation: Pick<Conversation, 'id' | 'channelId' | 'chat'>,
  occasion: Occasion & { turnId: string },
  id: string,
  card: Card,
  isRoutine = false,
): Promise<void> {
  if (!conversation.channelId) return;
  const added = await tx.rows(
    `insert into card (id, channel_id, conversation_id, turn_id, language, content) values ($1, $2, $3, $4, $5, $6)
     on conflict do nothing returning 1`,
    [id, conversation.channelId, conversation.id, occasion.turnId, occasion.language, storableJson(card)],
  );
  if (added.length === 0) return redrawCard(tx, id, card, isRoutine);
  await addDelivery(tx, conversation, occasion, { kind: 'text', text: cardAsMarkdown(card), cardId: id });
}

/** Does nothing where the card was never shown. */
export async function redrawCard(tx: TenantTx, id: string, card: Card, isRoutine = false): Promise<void> {
  await tx.rows(
    `update card set content = $2, version = version + 1, is_routine = $3 and (is_routine or version = shown_version)
     where id = $1 and content <> $2`,
    [id, storableJson(card), isRoutine],
  );
}

export async function hasCard(tx: TenantTx, id: string): Promise<boolean> {
  return (await tx.rows('select from card where id = $1', [id])).length > 0;
}

export async function findCard(tx: TenantTx, channelId: string, id: string): Promise<StoredCard | undefined> {
  const sql = `select id, conversation_id as "conversationId", turn_id as "turnId", language from card where channel_id = $1 and id = $2`;
  return (await tx.rows<StoredCard>(sql, [channelId, id]))[0];
}

export async function notePosted(tx: TenantTx, id: string, platformId: string, version: number): Promise<void> {
  await tx.rows('update card set platform_id = $2, shown_version = $3 where id = $1', [id, platformId, version]);
}

export async function postponeEdit(tx: TenantTx, id: string, ms: number): Promise<void> {
  await tx.rows(`update card set due_at = clock_timestamp() + $2 * interval '1 millisecond' where id = $1`, [id, ms]);
}
