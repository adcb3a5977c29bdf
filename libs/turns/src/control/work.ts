import { v5 as derivedId } from 'uuid';
import { botById } from '#libs/bots';
import { type Conversation, redrawCard, showCard } from '#libs/conversations';
import { storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { changesCard } from '#libs/turn-view';
import { type ConversationRepository, fileChangesOf, type Workspaces } from '#libs/workspaces';
import { type Turn, TURN_COLUMNS, type TurnWork } from '../turn.js';
import { openQuestion, showQuestion } from './questions.js';
import { WORDS } from './words.js';

const LISTED_FILES = 1000;

const cardIdOf = ({ id }: Turn): string => derivedId('changes', id);

export async function describeWork(
  repository: ConversationRepository,
  commit: string,
  state: TurnWork['state'],
): Promise<TurnWork> {
  const files = await fileChangesOf(repository, commit);
  return { commit, state, files: files.slice(0, LISTED_FILES), fileCount: files.length };
}

export async function showWork(tx: TenantTx, conversation: Conversation, turn: Turn, work: TurnWork): Promise<void> {
  const card = changesCard(cardIdOf(turn), work, turn.terms.language);
  await showCard(tx, conversation, { ...turn.terms, turnId: turn.id }, cardIdOf(turn), card);
  await updateWork(tx, turn, work);
}

export async function updateWork(tx: TenantTx, turn: Turn, work: TurnWork): Promise<void> {
  await tx.rows('update turn set work = $2 where id = $1', [turn.id, storableJson(work)]);
  await redrawCard(tx, cardIdOf(turn), changesCard(cardIdOf(turn), work, turn.terms.language));
}

/** Changes the record and the card of each turn whose work is waiting in this hold. */
export async function updateHeldWork(
  tx: TenantTx,
  { id, conversationId }: { id: string; conversationId: string },
  change: (work: TurnWork) => TurnWork,
): Promise<void> {
  for (const turn of await turnsHeldIn(tx, { id, conversationId })) await updateWork(tx, turn, change(turn.work));
}

export function turnsHeldIn(
  tx: TenantTx,
  hold: { id: string; conversationId: string },
): Promise<(Turn & { work: TurnWork })[]> {
  return tx.rows(
    `select ${TURN_COLUMNS} from turn where conversation_id = $1 and work->>'holdId' = $2
       and work->>'state' in ('private', 'unfinished', 'conflict') order by position`,
    [hold.conversationId, hold.id],
  );
}

export function turnsSavedAs(
  tx: TenantTx,
  conversationId: string,
  commit: string,
): Promise<(Turn & { work: TurnWork })[]> {
  return tx.rows(
    `select ${TURN_COLUMNS} from turn where conversation_id = $1 and work->>'savedAs' = $2 order by position`,
    [conversationId, commit],
  );
}

/** That of the workspace where the turn ran, which its bot may have left since. */
export async function repositoryOfTurn(
  tx: TenantTx,
  workspaces: Workspaces,
  { botId, revision, conversationId }: Turn,
): Promise<{ repository: ConversationRepository; workspaceId: string }> {
  const { workspaceId } = await botById(tx, botId, revision);
  return { repository: workspaces.conversationRepository(tx.tenantId, workspaceId, conversationId), workspaceId };
}

/** Puts a held change to protected files before the maintainers. */
export async function propose(
  tx: TenantTx,
  conversation: Conversation,
  turn: Turn,
  { holdId, botName, diff }: { holdId: string; botName: string; diff: string },
): Promise<void> {
  const summary = WORDS[turn.terms.language].proposes(botName);
  await showQuestion(
    tx,
    conversation,
    turn,
    await openQuestion(tx, turn, { id: holdId, kind: 'protected', summary, detail: diff }),
  );
}
