import type { TenantTx } from '#libs/tenancy';
import { type Question, selectQuestions } from './question.js';

// What people have answered with "always", for the conversation that they said it in.

export async function grant(tx: TenantTx, { id, conversationId, patternKey }: Question): Promise<void> {
  await tx.rows(
    'insert into standing_approval (conversation_id, pattern_key, question_id) values ($1, $2, $3) on conflict do nothing',
    [conversationId, patternKey, id],
  );
}

export async function isGranted(tx: TenantTx, conversationId: string, patternKey: string): Promise<boolean> {
  const sql = 'select from standing_approval where conversation_id = $1 and pattern_key = $2';
  return (await tx.rows(sql, [conversationId, patternKey])).length > 0;
}

export function grantsOf(tx: TenantTx, conversationIds: string[]): Promise<Question[]> {
  const condition = 'id in (select question_id from standing_approval where conversation_id = any($1)) order by id';
  return selectQuestions(tx, condition, [conversationIds]);
}

export async function revokeGrants(tx: TenantTx, conversationIds: string[]): Promise<void> {
  await tx.rows('delete from standing_approval where conversation_id = any($1)', [conversationIds]);
}
