import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { record } from '#libs/audit';
import { allBots, type Bot, botById, isOpenToUsersOf } from '#libs/bots';
import {
  type Conversation,
  conversationById,
  enterSideConversation,
  inheritPrivacy,
  TurnPort,
} from '#libs/conversations';
import { Refusal, sha256, shorten, storableKey } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { TurnAtWork } from '#libs/turns';
import { Chain } from '../chains/chain.js';
import { actorOf, Summons, warrantFor } from '../summons.js';
import { WORDS } from '../words.js';

const LISTED_ROLE = 300;

const Delegation = z.object({
  bot: z.string().trim().min(1).max(200).describe("The colleague's slug or name"),
  task: z
    .string()
    .trim()
    .min(1)
    .max(20_000)
    .describe('All that they need to know. They see neither this chat nor your files.'),
});

const plain = (name: string): string => name.normalize('NFKC').replace(/^@/, '').toLowerCase();

export const homeOf = (tx: TenantTx, conversation: Conversation): Promise<Conversation> =>
  conversation.homeId ? conversationById(tx, conversation.homeId) : Promise.resolve(conversation);

/** Those that the requester could ask directly. In a group, only those that all who may use its bot could ask. */
async function colleaguesOf(tx: TenantTx, { turn, bot, conversation }: TurnAtWork): Promise<Bot[]> {
  const [actor, bots, home] = await Promise.all([actorOf(tx, turn), allBots(tx), homeOf(tx, conversation)]);
  const host = await botById(tx, home.botId);
  const isFitForRoom = (other: Bot): boolean =>
    !turn.terms.hasOutsiders && (home.kind === 'direct' || isOpenToUsersOf(other, host));
  return bots.filter(
    (other) => other.id !== bot.id && !other.isRetired && actor.can('use', 'Bot', other) && isFitForRoom(other),
  );
}

/** A slug comes before a name. */
export function botNamed(bots: Bot[], name: string): Bot {
  const bySlug = bots.filter(({ slug }) => slug === plain(name));
  const [bot, another] =
    bySlug.length > 0 ? bySlug : bots.filter(({ settings }) => plain(settings.name) === plain(name));
  if (bot && !another) return bot;
  const known = bots.map(({ slug }) => slug).join(', ') || 'none';
  throw new Refusal(
    'not_found',
    'bot_not_found',
    `${another ? 'Several colleagues are' : 'No colleague that can be asked here is'} called "${name}". The slugs are: ${known}.`,
  );
}

@Injectable()
export class Delegations {
  constructor(
    private readonly db: TenantDb,
    private readonly summons: Summons,
    private readonly turns: TurnPort,
  ) {}

  tools(at: TurnAtWork): AgentTool[] {
    const list: AgentTool = {
      name: 'list_colleagues',
      description: 'Lists the other bots that you can hand work to here, and what each one does.',
      input: z.object({}),
      run: async () => {
        const colleagues = await this.db.run(at.tenantId, (tx) => colleaguesOf(tx, at));
        return JSON.stringify(
          colleagues.map(({ slug, settings: { name, role } }) => ({
            bot: slug,
            name,
            role: shorten(role, LISTED_ROLE),
          })),
        );
      },
    };
    const delegate: AgentTool<typeof Delegation> = {
      name: 'delegate',
      description:
        'Hands a task to a colleague, and returns at once. Their result is posted in this room, and then you are woken with it.',
      input: Delegation,
      run: async (input) => {
        const said = await this.db.run(at.tenantId, (tx) => this.delegate(tx, at, at.mask.value(input)));
        if (said instanceof Refusal) throw said;
        this.turns.wake(at.tenantId);
        return said;
      },
    };
    return [list, delegate];
  }

  /** A limit is returned and not thrown, as its note has to be committed. */
  private async delegate(
    tx: TenantTx,
    at: TurnAtWork,
    { bot: name, task }: z.infer<typeof Delegation>,
  ): Promise<string | Refusal> {
    const { turn, bot } = at;
    const colleague = botNamed(await colleaguesOf(tx, at), name);
    const own = await conversationById(tx, turn.conversationId);
    const side = await enterSideConversation(tx, colleague.id, await homeOf(tx, own));
    const warrant = await warrantFor(tx, { ...turn, language: turn.terms.language }, side);
    if (warrant instanceof Refusal) throw warrant;
    const chain = await Chain.lock(tx, turn);
    const isRunning = await tx.rows(
      'select from turn where id = $1 and fence = $2 and ended_at is null and not is_stopped',
      [turn.id, turn.fence],
    );
    if (chain.isStopped || isRunning.length === 0)
      throw new Refusal('conflict', 'turn_ended', 'This work has been stopped.');

    const accepted = `${colleague.settings.name} has the task. Do not wait for it: end your turn.`;
    const fingerprint = sha256(storableKey(colleague.id, task));
    const earlier = await tx.rows('select from chain_step where parent_id = $1 and fingerprint = $2', [
      turn.id,
      fingerprint,
    ]);
    if (earlier.length > 0) return accepted;
    const distance = await chain.move('delegation', colleague.id);
    if (typeof distance === 'string')
      return new Refusal('conflict', 'team_limit', `${WORDS.en.reached(distance, chain.limits)} Do not try again.`);

    await inheritPrivacy(tx, side, own);
    const summoning = {
      cause: chain.cause('delegation'),
      speaker: bot,
      content: { text: task },
      replyTo: turn.terms.replyTo,
    };
    const { turnId } = await this.summons.start(tx, warrant, summoning);
    await chain.add({ ...distance, turnId, parentId: turn.id, taskId: turnId }, fingerprint);
    const data = { act: 'delegate', subject: colleague.slug, chief: bot.slug, turnId: turn.id };
    if (bot.settings.isChief) await record(tx, { action: 'team_changed', actorId: turn.requesterId, data });
    return accepted;
  }
}
