import { type Question, selectQuestions } from '#libs/approvals';
import { costsOfTurns } from '#libs/billing';
import { type Attachment, ATTACHMENT_COLUMNS } from '#libs/conversations';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import type { Feedback } from '../control/feedback.js';
import type { Outcome, Turn } from '../turn.js';

/** A turn as a list or a transcript shows it. */
export interface TurnRecord extends Pick<
  Turn,
  'id' | 'conversationId' | 'status' | 'requesterId' | 'sessionId' | 'revision'
> {
  bot: string;
  workspace: string;
  requesterName: string;
  /** The beginning of what was asked. Null once that has been erased. */
  request: string | null;
  createdAt: Date;
  endedAt: Date | null;
  error: Outcome['error'] | null;
  changes: Turn['work'];
  steps: number;
  files: Attachment[];
  /** The actor's own thumb. */
  rating: Feedback['rating'] | null;
  cost: string;
  /** Those that are still open. */
  questions: Question[];
}

/** `condition` is constant SQL over `turn t`, whose values begin at $2. */
export async function selectTurnRecords(
  tx: TenantTx,
  actor: Actor,
  condition: string,
  values: unknown[],
): Promise<TurnRecord[]> {
  const rows = await tx.rows<Omit<TurnRecord, 'cost' | 'questions'>>(
    `select id, conversation_id as "conversationId", status, requester_id as "requesterId", session_id as "sessionId", revision,
       created_at as "createdAt", ended_at as "endedAt", outcome->'error' as error, work as changes,
       (select slug from bot where id = t.bot_id) as bot,
       (select settings->>'workspace' from bot_revision where bot_id = t.bot_id and revision = t.revision) as workspace,
       (select name from member where id = requester_id) as "requesterName",
       (select left(text, 200) from message where turn_id = t.id and kind = 'trigger' order by position limit 1) as request,
       (select count(*)::int from event where turn_id = t.id and data->>'kind' in ('tool_call', 'plan')) as steps,
       array(select to_json(a) from (select ${ATTACHMENT_COLUMNS} from attachment where turn_id = t.id and size is not null order by id) a) as files,
       (select direction from feedback where turn_id = t.id and member_id = $1) as rating
     from turn t where ${condition}`,
    [actor.member.id, ...values],
  );
  const ids = rows.map(({ id }) => id);
  const [costs, questions] = await Promise.all([
    costsOfTurns(tx, ids),
    selectQuestions(tx, `turn_id = any($1) and status = 'open' order by id`, [ids]),
  ]);
  return rows.map((row) => ({
    ...row,
    cost: costs.get(row.id) ?? '0.00',
    questions: questions.filter(({ turnId }) => turnId === row.id),
  }));
}
