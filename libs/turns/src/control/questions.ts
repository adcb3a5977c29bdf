import {
  addQuestion,
  type Decider,
  grant,
  mayAnswer,
  type NewQuestion,
  type Question,
  selectQuestions,
  type Settlement,
  settleQuestion,
} from '#libs/approvals';
import { record } from '#libs/audit';
import { addDelivery, authorKeyOf, type Conversation, redrawCard, showCard } from '#libs/conversations';
import { CHANGES, Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { questionCard, spelledOut, wholeDetail } from '#libs/turn-view';
import type { Turn } from '../turn.js';
import type { Caller } from './caller.js';
import { WORDS } from './words.js';

export type Asking = Omit<
  NewQuestion,
  'conversationId' | 'turnId' | 'requesterId' | 'authorKey' | 'language' | 'isRequestersAlone'
> & {
  /** The member whose machine it is about, and who alone can answer. */
  ownerId?: string;
};

export function openQuestion(tx: TenantTx, turn: Turn, { ownerId, ...asking }: Asking): Promise<Question> {
  const { id: turnId, conversationId, requesterId, authorKey, terms } = turn;
  const detail = spelledOut(asking.detail ?? '');
  return addQuestion(tx, {
    ...asking,
    detail,
    turnId,
    conversationId,
    requesterId,
    authorKey,
    ...(ownerId && { requesterId: ownerId, authorKey: authorKeyOf(ownerId), isRequestersAlone: true }),
    language: terms.language,
  });
}

/** What its card cannot hold is posted first, so that it can be read before there is anything to press. */
export async function showQuestion(
  tx: TenantTx,
  conversation: Conversation,
  turn: Turn,
  question: Question,
): Promise<void> {
  const occasion = { ...turn.terms, turnId: turn.id };
  const whole = wholeDetail(question);
  if (whole) await addDelivery(tx, conversation, occasion, { kind: 'text', text: whole.text, fileName: whole.name });
  await showCard(tx, conversation, occasion, question.id, questionCard(question, question.language));
}

/** Settles it, shows that, and lets its turn go on. False if it was settled already. Where the turn waits, it has to be locked. */
export async function closeQuestion(tx: TenantTx, id: string, status: Settlement, by?: Decider): Promise<boolean> {
  const question = await settleQuestion(tx, id, status, by);
  if (!question) return false;
  if (by && question.kind !== 'choice') {
    const data = { approvalId: id, turnId: question.turnId, kind: question.kind, status };
    await record(tx, { action: 'approval_answered', actorId: by.memberId, memberId: question.requesterId, data });
  }
  if (status === 'always') await grant(tx, question);
  await redrawCard(tx, id, questionCard(question, question.language));
  if (question.expiresAt)
    await tx.rows(
      `update turn set status = 'running' where id = $1 and status = 'waiting'
         and not exists (select from question where turn_id = $1 and status = 'open')
       returning pg_notify('${CHANGES}', id::text)`,
      [question.turnId],
    );
  return true;
}

/** Those that an attempt at this turn was waiting for. */
export async function withdrawQuestions(tx: TenantTx, turnId: string): Promise<void> {
  const open = await selectQuestions(tx, `turn_id = $1 and status = 'open' and expires_at is not null`, [turnId]);
  for (const { id } of open) await closeQuestion(tx, id, 'withdrawn');
}

/** "Option 1" is clear only as the answer to what was said last, so a choice ends when its person goes on. */
export async function withdrawChoices(tx: TenantTx, conversationId: string, authorKey: string): Promise<void> {
  const condition = `conversation_id = $1 and status = 'open' and kind = 'choice' and expires_at is null and author_key = $2`;
  for (const { id } of await selectQuestions(tx, condition, [conversationId, authorKey]))
    await closeQuestion(tx, id, 'withdrawn');
}

/** Locks its turn, and resolves with the question as it then stands, unless the caller cannot answer it. */
export async function takeUp(tx: TenantTx, { id, turnId }: Question, caller: Caller): Promise<Question> {
  const [[turn], [question]] = await Promise.all([
    tx.rows<{ isStopped: boolean }>('select is_stopped as "isStopped" from turn where id = $1 for no key update', [
      turnId,
    ]),
    selectQuestions(tx, 'id = $1', [id]),
  ]);
  if (!turn || !question) throw new Error('A question has vanished.');
  const words = WORDS[caller.language];
  const { status, isOverdue, expiresAt, deciderName, kind } = question;
  if (status === 'expired' || (status === 'open' && isOverdue))
    throw new Refusal('conflict', 'approval_expired', words.expired);
  if (status === 'withdrawn' || (status === 'open' && expiresAt && turn.isStopped))
    throw new Refusal('conflict', 'approval_withdrawn', words.withdrawn);
  if (status !== 'open') throw new Refusal('conflict', 'approval_answered', words.answered(deciderName ?? ''));
  if (!mayAnswer(caller, question))
    throw new Refusal(
      'forbidden',
      'forbidden',
      question.isRequestersAlone ? words.ownersAlone : words.mayNotAnswer[kind],
    );
  return question;
}
