import { v7 as newId } from 'uuid';
import { CHANGES, storableJson, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Decider } from './rights.js';

export type Settlement = 'allowed' | 'always' | 'denied' | 'picked' | 'expired' | 'withdrawn';

/** Something that waits for a person: leave for an agent's act, a change to protected files, or a choice. */
export interface Question {
  /** That of its hold, where it is about protected files. */
  id: string;
  conversationId: string;
  turnId: string;
  number: number;
  kind: 'permission' | 'protected' | 'choice';
  requesterId: string;
  authorKey: string;
  /** It is about their own machine, so no maintainer can answer in their place. */
  isRequestersAlone: boolean;
  language: 'en' | 'zh';
  summary: string;
  detail: string;
  /** What "always" would cover: as it is compared, and as it is shown. */
  patternKey: string | null;
  pattern: string | null;
  groups: { title: string; options: { marker: string; label: string }[] }[];
  /** For each group, the place of the option that has been picked so far. */
  picks: (number | null)[];
  status: 'open' | Settlement;
  decidedBy: string | null;
  deciderName: string | null;
  /** Only one that its turn is waiting for expires. */
  expiresAt: Date | null;
  isOverdue: boolean;
  createdAt: Date;
}

export interface NewQuestion
  extends
    Pick<Question, 'conversationId' | 'turnId' | 'kind' | 'requesterId' | 'authorKey' | 'language' | 'summary'>,
    Partial<Pick<Question, 'id' | 'detail' | 'patternKey' | 'pattern' | 'groups' | 'isRequestersAlone'>> {
  patienceMs?: number;
}

const COLUMNS = `id, conversation_id as "conversationId", turn_id as "turnId", number, kind, requester_id as "requesterId",
  author_key as "authorKey", is_requesters_alone as "isRequestersAlone", language, summary, detail, pattern_key as "patternKey", pattern, groups, picks, status,
  decided_by as "decidedBy", decider_name as "deciderName", expires_at as "expiresAt",
  coalesce(expires_at < clock_timestamp(), false) as "isOverdue", created_at as "createdAt"`;

/** Notified when the question is settled. */
export const questionTopic = (id: string): string => `question ${id}`;

export async function addQuestion(tx: TenantTx, question: NewQuestion): Promise<Question> {
  const {
    id = newId(),
    conversationId,
    turnId,
    kind,
    requesterId,
    authorKey,
    language,
    patternKey,
    pattern,
  } = question;
  const [added] = await tx.rows<Question>(
    `insert into question (id, conversation_id, turn_id, kind, requester_id, author_key, language, summary, detail,
       pattern_key, pattern, groups, expires_at, is_requesters_alone, number)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, now() + $13 * interval '1 millisecond', $14,
       1 + coalesce((select max(number) from question where conversation_id = $2), 0))
     returning ${COLUMNS}`,
    [
      id,
      conversationId,
      turnId,
      kind,
      requesterId,
      authorKey,
      language,
      storableText(question.summary),
      storableText(question.detail ?? ''),
      patternKey && storableText(patternKey),
      pattern && storableText(pattern),
      storableJson(question.groups ?? []),
      question.patienceMs,
      question.isRequestersAlone ?? false,
    ],
  );
  if (!added) throw new Error('A question was not stored.');
  return added;
}

/** `condition` is constant SQL over `question`. */
export function selectQuestions(tx: TenantTx, condition: string, values: unknown[]): Promise<Question[]> {
  return tx.rows<Question>(`select ${COLUMNS} from question where ${condition}`, values);
}

export async function findQuestion(tx: TenantTx, id: string): Promise<Question | undefined> {
  return (await selectQuestions(tx, 'id = $1', [id]))[0];
}

/** Undefined if it was no longer open, so that of two answers only one counts. */
export async function settleQuestion(
  tx: TenantTx,
  id: string,
  status: Settlement,
  by?: Decider,
): Promise<Question | undefined> {
  const [settled] = await tx.rows<Question>(
    `update question set status = $2, decided_by = $3, decider_name = $4, decided_at = now() where id = $1 and status = 'open'
     returning ${COLUMNS}, pg_notify('${CHANGES}', $5)`,
    [id, status, by?.memberId, by?.name, questionTopic(id)],
  );
  return settled;
}

/** An open one still has to be read by whoever answers it. */
export async function eraseQuestions(tx: TenantTx, turnIds: string[], summary: string): Promise<void> {
  const sql = `update question set summary = $2, detail = '', groups = '[]' where turn_id = any($1) and status <> 'open'`;
  await tx.rows(sql, [turnIds, summary]);
}

export async function storePicks(tx: TenantTx, id: string, picks: Question['picks']): Promise<void> {
  await tx.rows(`update question set picks = $2 where id = $1 and status = 'open'`, [id, JSON.stringify(picks)]);
}

/** `keys` are the two members' author keys. */
export async function passOnQuestions(
  tx: TenantTx,
  from: string,
  to: string,
  keys: { from: string; to: string },
): Promise<void> {
  const sql = 'update question set requester_id = $2, author_key = $4 where requester_id = $1 and author_key = $3';
  await tx.rows(sql, [from, to, keys.from, keys.to]);
}
