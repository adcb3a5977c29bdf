import type { Question } from '#libs/approvals';
import type { LogWriter } from '#libs/audit';
import { settleAbandonedCalls } from '#libs/billing';
import {
  addDelivery,
  addMessage,
  type Attachment,
  attachmentsOfTurn,
  literally,
  takeBackObserved,
} from '#libs/conversations';
import { CHANGES, CodedError, storableKey } from '#libs/foundation';
import { changesOfTurn } from '#libs/memory';
import {
  asTold,
  closeSession,
  forgetNotes,
  markAnswered,
  markStopped,
  noteMayKnow,
  noteSize,
  SessionLimits,
} from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { Asked, type ChoiceGroup } from '#libs/turn-view';
import { addHold, storeDraft } from '#libs/workspaces';
import { addChore, cancelRenewal } from '../afterwards/chore.js';
import { openQuestion, showQuestion, withdrawChoices, withdrawQuestions } from '../control/questions.js';
import { WORDS } from '../control/words.js';
import { propose, showWork, updateHeldWork } from '../control/work.js';
import type { TurnExtension } from '../extension.js';
import { closePausedWork } from '../spending/paused-work.js';
import { SandboxMeter } from '../spending/sandbox-meter.js';
import type { Ending, TurnStatus, TurnWork } from '../turn.js';
import type { Claim } from './claim.js';
import type { LivePanel } from './live-panel.js';
import { outcomeOf } from './outcome.js';

/** An ending whose work has landed or is held. */
export interface Settled {
  ending: Ending;
  commit?: string;
  work?: TurnWork | undefined;
  /** Of the changes to protected files, by their commits. */
  diffs: Map<string, string>;
}

/** The outcome and all that follows from it. The room gets the panel, the answer, the files, the changes and the choice, in that order. */
export async function writeOutcome(
  tx: TenantTx,
  claim: Claim,
  settled: Settled,
  log: LogWriter,
  panel: LivePanel,
  extensions: TurnExtension[],
): Promise<{ status: TurnStatus; othersWait: boolean }> {
  const { turn, conversation } = claim;
  const { ending, commit } = settled;
  if (claim.hasAsked) await withdrawQuestions(tx, turn.id);
  const files = turn.hasActed ? await attachmentsOfTurn(tx, turn.id) : [];
  const { status, outcome, text, groups } = outcomeOf(ending, commit, files, turn.terms, {
    choice: turn.choice,
    hasExpiredQuestion: claim.hasExpiredQuestion,
    onBranch: claim.workspace.upstream !== null,
  });
  const choice = groups && (await openChoice(tx, claim, groups));
  if (choice) outcome.choice = Asked.parse(choice);

  const [ended] = await tx.rows<{ sessionId: string; othersWait: boolean }>(
    `update turn set status = $2, outcome = $3, ending = null, lease_until = null, ended_at = now() where id = $1
     returning session_id as "sessionId", pg_notify('${CHANGES}', id::text),
       exists (select from turn where ended_at is null and status = 'queued') as "othersWait"`,
    [turn.id, status, JSON.stringify(outcome)],
  );
  if (!ended) throw new Error('A locked turn has vanished.');
  log.add({
    type: 'turn_ended',
    data: { status, code: outcome.error?.code ?? null, commit: commit ?? null },
    payload: outcome,
  });

  await panel.draw(tx);
  await tellRoom(tx, claim, status, text, outcome.sentFiles ? files : []);
  if (ending.continues) await closePausedWork(tx, turn, ending.continues);
  await keepWork(tx, claim, settled);
  if (choice) await showQuestion(tx, conversation, turn, choice);
  addChores(tx, claim, ending, ended.sessionId);
  await Promise.all([updateSession(tx, claim, ending, status, ended.sessionId), settleAbandonedCalls(tx, turn.id)]);
  const end = {
    reply: status === 'done' ? text : undefined,
    shortfall: 'error' in ending.result ? ending.result.shortfall : undefined,
  };
  for (const extension of extensions) await extension.ended?.(tx, { ...claim, tenantId: tx.tenantId }, end);
  if (claim.meter instanceof SandboxMeter) tx.withCommit(claim.meter.stop(tx));
  return { status, othersWait: ended.othersWait };
}

async function openChoice(tx: TenantTx, { turn }: Claim, groups: ChoiceGroup[]): Promise<Question> {
  await withdrawChoices(tx, turn.conversationId, turn.authorKey);
  const ownQuestion = turn.choice?.length === 1 ? turn.choice[0]?.title : undefined;
  return openQuestion(tx, turn, {
    kind: 'choice',
    summary: ownQuestion ?? WORDS[turn.terms.language].whichOne,
    groups,
  });
}

async function tellRoom(
  tx: TenantTx,
  { turn, bot, conversation }: Claim,
  status: TurnStatus,
  text: string | undefined,
  files: Attachment[],
): Promise<void> {
  const occasion = { ...turn.terms, turnId: turn.id };
  if (text !== undefined) {
    const [kind, authorName] =
      status === 'done' ? (['reply', bot.settings.name] as const) : (['notice', 'Workmate'] as const);
    addMessage(tx, {
      conversationId: conversation.id,
      kind,
      authorKey: storableKey('bot', bot.id),
      authorName,
      content: { text },
      turnId: turn.id,
      sentAt: new Date(),
    });
    // From a side conversation it comes through an app that may be a colleague's.
    const heading = conversation.homeId ? `**${literally(bot.settings.name)}**\n\n` : '';
    await addDelivery(tx, conversation, occasion, { kind: 'text', text: heading + text });
  }
  for (const { id, problem } of files)
    if (!problem) await addDelivery(tx, conversation, occasion, { kind: 'file', attachmentId: id });
}

async function keepWork(
  tx: TenantTx,
  { turn, bot, conversation }: Claim,
  { ending, work, diffs }: Settled,
): Promise<void> {
  const owner = {
    workspaceId: bot.workspaceId,
    conversationId: conversation.id,
    turnId: turn.id,
    requesterId: turn.requesterId,
  };
  const { proposals = [], others: [own] = [] } = Object.groupBy(ending.holds, ({ reason }) =>
    reason === 'protected' ? 'proposals' : 'others',
  );
  const holdId = own && (await (own.draft ? storeDraft(tx, owner, own.draft) : addHold(tx, { ...own, ...owner })));
  if (work) await showWork(tx, conversation, turn, { ...work, holdId });
  // It has put back all that the draft held, so there is nothing left to save.
  if (holdId && own.draft?.paths.length === 0)
    await updateHeldWork(tx, { id: holdId, conversationId: conversation.id }, (held) => ({ ...held, state: 'undone' }));
  for (const hold of proposals) {
    const diff = diffs.get(hold.commit) ?? hold.paths.join('\n');
    await propose(tx, conversation, turn, {
      holdId: await addHold(tx, { ...hold, ...owner }),
      botName: bot.settings.name,
      diff,
    });
  }
}

async function updateSession(
  tx: TenantTx,
  { turn, notes, memory }: Claim,
  ending: Ending,
  status: TurnStatus,
  sessionId: string,
): Promise<void> {
  if (ending.isUnheard) await takeBackObserved(tx, turn.conversationId, turn.id);
  else if (!turn.ending) await forgetNotes(tx, turn.conversationId, notes);
  if (ending.spoiledSession || turn.hasReadInConfidence) await closeSession(tx, sessionId, 'unusable');
  else if (status === 'cancelled' && !ending.isUnheard) await markStopped(tx, sessionId);
  else if ('answer' in ending.result) await markAnswered(tx, sessionId, turn.ending ? undefined : asTold(memory));
  const mayKnow = [
    ...('answer' in ending.result && !turn.ending ? [] : memory),
    ...(turn.hasActed ? await changesOfTurn(tx, turn.id) : []),
  ];
  await noteMayKnow(
    tx,
    sessionId,
    mayKnow.map(({ number }) => number),
  );
}

/** The review of the turn, and the renewal of its session if that has grown long. */
function addChores(tx: TenantTx, { turn, bot, session, footing }: Claim, ending: Ending, sessionId: string): void {
  const chore = { conversationId: turn.conversationId, turnId: turn.id };
  // A model that has not answered the agent would not answer the review either.
  const isWorthReviewing =
    // Only what people say is worth remembering.
    bot.settings.remembers !== false &&
    !turn.terms.cause &&
    (!!ending.size || turn.hasActed || 'answer' in ending.result);
  if (isWorthReviewing) tx.withCommit(addChore(tx, { ...chore, kind: 'review' }));
  if (!ending.size || footing instanceof CodedError) return;

  // A session that was begun before sizes were kept has grown from nothing.
  const isKnown = session.id === sessionId && (session.hasAnswered || session.openingTokens !== null);
  const openingTokens = isKnown ? (session.openingTokens ?? 0) : ending.size.first;
  const size = { openingTokens, contextTokens: ending.size.last };
  const afterMs = new SessionLimits(footing.model, bot.settings.compaction).renewalAfterMs(size);
  tx.withCommit(noteSize(tx, sessionId, size));
  tx.withCommit(cancelRenewal(tx, turn.conversationId));
  if (afterMs !== undefined)
    tx.withCommit(addChore(tx, { ...chore, kind: 'renewal', details: { number: session.number } }, afterMs));
}
