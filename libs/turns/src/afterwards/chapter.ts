import { z } from 'zod';
import { selectQuestions } from '#libs/approvals';
import { readWholeLog } from '#libs/audit';
import { type Message, messagesOfTurns } from '#libs/conversations';
import { authorOf, type Chapter, type Evidence, lastHandover, type Past, type Session } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { VIEWED_EVENTS, Viewer } from '#libs/turn-view';
import type { TurnStatus } from '../turn.js';

const MOST_TURNS = 2000;
const MOST_MESSAGES = 2 * MOST_TURNS;
/** What is older than this many turns has been left behind. */
const RECENT_TURNS = { tools: 5, plan: 20 };
const RECENT_MESSAGES = 40;
const RECENT_TOOLS = 30;
const OUTPUT_CHARACTERS = 500;
const TAKEN_BACK = '(People have since taken these changes to files back. They are not to be made again unasked.)';

const ToolOutput = z.object({
  toolCallId: z.string(),
  content: z.array(z.object({ content: z.object({ text: z.string() }).optional().catch(undefined) })),
});

interface PastTurn {
  id: string;
  position: number;
  status: TurnStatus;
  files: string[];
  isTakenBack: boolean;
}

/** The newest that have ended in a session or in those that it replaced. Oldest first. */
async function pastTurns(tx: TenantTx, conversationId: string, sessionNumber: number): Promise<PastTurn[]> {
  const turns = await tx.rows<PastTurn>(
    `select t.id, position::float8, status,
       jsonb_path_query_array(case when work->>'state' in ('saved', 'private') then work else '{}' end, '$.files[0 to 49].path')
         || coalesce(outcome->'sentFiles', '[]') as files,
       coalesce(work->>'state' in ('undone', 'discarded'), false) as "isTakenBack"
     from turn t join session s on s.id = t.session_id
     where s.conversation_id = $1 and s.number = $2 and ended_at is not null order by position desc limit ${MOST_TURNS}`,
    [conversationId, sessionNumber],
  );
  return turns.reverse();
}

/** A reply that says "saved" is no longer the whole truth once its work has been undone. */
async function messagesOf(
  tx: TenantTx,
  conversationId: string,
  turnIds: string[],
  turns: PastTurn[],
): Promise<Message[]> {
  const takenBack = new Set(turns.flatMap(({ id, isTakenBack }): (string | null)[] => (isTakenBack ? [id] : [])));
  const messages = turnIds.length > 0 ? await messagesOfTurns(tx, conversationId, turnIds, MOST_MESSAGES) : [];
  return messages.map((message) =>
    message.kind === 'reply' && takenBack.has(message.turnId)
      ? { ...message, text: `${message.text}\n${TAKEN_BACK}` }
      : message,
  );
}

/** What a new session is seeded from. */
export async function readPast(tx: TenantTx, conversationId: string, { number }: Session): Promise<Past> {
  const [turns, handover] = await Promise.all([
    pastTurns(tx, conversationId, number),
    lastHandover(tx, conversationId, number),
  ]);
  const ids = turns.map(({ id }) => id);
  return { handover, messages: await messagesOf(tx, conversationId, ids, turns) };
}

async function workIn(tx: TenantTx, conversationId: string, turnId: string): Promise<Pick<Evidence, 'plan' | 'tools'>> {
  const [viewer, outputs] = [new Viewer(), new Map<string, string>()];
  for await (const event of readWholeLog(tx, { conversationId, turnId }, VIEWED_EVENTS)) {
    viewer.add(event);
    const update = ToolOutput.safeParse(event.payload).data;
    const text = update?.content.map(({ content }) => content?.text ?? '').join('');
    if (update && text) outputs.set(update.toolCallId, text.trimEnd().slice(-OUTPUT_CHARACTERS).toWellFormed());
  }
  // A summary is for everyone in the room.
  if ((await tx.rows('select from turn where id = $1 and has_read_in_confidence', [turnId])).length > 0)
    outputs.clear();
  const { plan, tools } = viewer.view;
  return { plan, tools: tools.map(({ id, title, status }) => ({ title, status, output: outputs.get(id) ?? '' })) };
}

/** A session that is to end, as the messages and the log have it. `runningTurnId` is a turn that has overflowed it. */
export async function readChapter(
  tx: TenantTx,
  conversationId: string,
  session: Session,
  runningTurnId: string | undefined,
): Promise<Omit<Chapter, 'window'>> {
  const [turns, earlier, choices] = await Promise.all([
    pastTurns(tx, conversationId, session.number),
    lastHandover(tx, conversationId, session.number),
    selectQuestions(tx, `conversation_id = $1 and status = 'open' and kind = 'choice'`, [conversationId]),
  ]);
  const withRunning = (some: PastTurn[]): string[] => [
    ...some.map(({ id }) => id),
    ...(runningTurnId ? [runningTurnId] : []),
  ];
  const unsummarized = withRunning(turns.filter(({ position }) => position > (earlier?.through ?? 0)));
  const messages = await messagesOf(tx, conversationId, unsummarized, turns);
  const recent: Pick<Evidence, 'plan' | 'tools'>[] = [];
  // What was stopped is not work at hand, and neither is anything before it.
  const atHand = withRunning(turns.slice(turns.findLastIndex(({ status }) => status === 'cancelled') + 1));
  for (const id of atHand.slice(-RECENT_TURNS.plan)) recent.push(await workIn(tx, conversationId, id));

  const last = turns.at(-1);
  return {
    earlier,
    messages,
    through: last?.position ?? 0,
    positions: new Map(turns.map(({ id, position }) => [id, position])),
    files: [...new Set(turns.flatMap(({ files }) => files).reverse())].reverse(),
    evidence: {
      exchange: messages
        .filter(({ kind }) => kind !== 'observe')
        .slice(-RECENT_MESSAGES)
        .map((message) => ({ author: authorOf(message), text: message.text })),
      plan: recent.findLast(({ plan }) => plan.length > 0)?.plan ?? [],
      tools: recent
        .slice(-RECENT_TURNS.tools)
        .flatMap(({ tools }) => tools)
        .slice(-RECENT_TOOLS),
      files: last?.files ?? [],
      isInterrupted:
        runningTurnId !== undefined || last?.status === 'failed' || choices.some(({ turnId }) => turnId === last?.id),
    },
  };
}
