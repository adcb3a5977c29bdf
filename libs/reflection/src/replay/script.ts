import { isIntact, readWholeLog } from '#libs/audit';
import { callsOfTurn, costOfCharges, planOf } from '#libs/billing';
import { type Bot, botById, type BotSettings } from '#libs/bots';
import { type Conversation, conversationById } from '#libs/conversations';
import { notFound, Refusal } from '#libs/foundation';
import { currentTenant, type Tenant, type TenantTx } from '#libs/tenancy';
import { findTurn } from '#libs/turns';
import { leadUpTo } from '../log/lead-up.js';
import { readRecording, type Recording } from '../log/recording.js';

/** Another state of a turn's bot. */
export interface Variant {
  settings: BotSettings;
  instructionsCommit: string;
}

/** All that the database says about how to play a turn again. */
export interface Script {
  tenant: Tenant;
  /** At the turn's revision. */
  bot: Bot;
  conversation: Conversation;
  earlier: Recording[];
  recording: Recording;
  recordedCost: string;
  sandboxHour: string;
}

export async function readScript(tx: TenantTx, turnId: string, variant?: Variant): Promise<Script> {
  const turn = await findTurn(tx, turnId);
  if (!turn) throw notFound('turn');
  const recording = await readRecording(tx, turn);
  const bot = await botById(tx, turn.botId, recording.revision);
  for (const setting of ['runtime', 'workspace'] as const)
    if (variant && variant.settings[setting] !== bot.settings[setting])
      throw new Refusal(
        'conflict',
        `other_${setting}`,
        `The turn ran with the ${setting} "${bot.settings[setting]}", so it cannot be replayed under a revision with "${variant.settings[setting]}".`,
      );
  const [tenant, conversation, plan, calls] = await Promise.all([
    currentTenant(tx),
    conversationById(tx, turn.conversationId),
    planOf(tx),
    callsOfTurn(tx, turn.id),
  ]);
  return {
    tenant,
    bot,
    conversation,
    earlier: await leadUpTo(tx, recording, recording.exchanges[0]),
    recording,
    recordedCost: await costOfCharges(
      tx,
      calls.flatMap(({ id, purpose }) => (purpose === 'turn' ? [id] : [])),
    ),
    sandboxHour: plan?.sandboxHour ?? '0.00',
  };
}

/** Every request that the turn's agent sent has to come out of the log with the hash that it had at the gateway. */
export async function requireIntactRequests(tx: TenantTx, { turn }: Recording): Promise<void> {
  for await (const event of readWholeLog(tx, { conversationId: turn.conversationId, turnId: turn.id }, [
    'model_request',
  ]))
    if (event.data.purpose === 'turn' && !isIntact(event))
      throw new Refusal(
        'conflict',
        'log_damaged',
        `The request of event ${event.id} is not as it was sent: part of the log has been erased or changed.`,
      );
}

/** The request, as its agent was given it. */
export function requestOf({ exchanges }: Recording): string {
  const text = exchanges[0]?.text ?? '';
  return text.slice(Math.max(0, text.lastIndexOf('<wm-request>')));
}
