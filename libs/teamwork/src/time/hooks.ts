import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { lockConversation, MAX_MESSAGE_CHARACTERS, TurnPort } from '#libs/conversations';
import { isSameSecret, notFound, Refusal, sha256, storableKey } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Summons, warrantFor } from '../summons.js';
import { sightOf } from './schedules.js';
import {
  IS_IN_SIGHT,
  type Listed,
  ORDER_COLUMNS,
  placeFor,
  type Placing,
  principalOf,
  type StandingOrder,
} from './standing-order.js';

const MOST_WAITING = 20;
const MOST_PER_MEMBER = 50;

export interface Hook extends StandingOrder, Listed {
  name: string;
  task: string;
}

export interface HookCall {
  secret: string;
  payload: string;
  /** The sender's own. Sending it again gives the first turn again. */
  key: string | undefined;
}

function selectHooks(tx: TenantTx, condition: string, values: unknown[]): Promise<(Hook & { secretHash: string })[]> {
  return tx.rows(
    `select ${ORDER_COLUMNS}, name, task, secret_hash as "secretHash" from hook o where ${condition}`,
    values,
  );
}

/** Addresses at which another system can set a bot to work. */
@Injectable()
export class Hooks {
  constructor(
    private readonly db: TenantDb,
    private readonly summons: Summons,
    private readonly turns: TurnPort,
  ) {}

  /** It lets strangers' text reach the bot, so it is for its maintainers. The secret is not kept. */
  add(
    actor: Actor,
    { name, task, ...placing }: Placing & Pick<Hook, 'name' | 'task'>,
  ): Promise<Hook & { secret: string }> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { bot, conversation } = await placeFor(tx, actor, placing);
      actor.require('update', 'Bot', bot);
      const [id, secret] = [newId(), `wmh_${randomBytes(32).toString('base64url')}`];
      await tx.rows(
        `insert into hook (id, conversation_id, member_id, language, name, task, secret_hash)
         select $1, $2, $3, $4, $5, $6, $7 where (select count(*) from hook where member_id = $3) < ${MOST_PER_MEMBER}`,
        [id, conversation.id, actor.member.id, placing.language, name, task, sha256(secret)],
      );
      const [hook] = await selectHooks(tx, 'id = $1', [id]);
      if (!hook)
        throw new Refusal(
          'conflict',
          'too_many_hooks',
          `A member can have ${MOST_PER_MEMBER} hooks. Remove one first.`,
        );
      return { ...hook, secret };
    });
  }

  list(actor: Actor): Promise<Hook[]> {
    return this.db.run(actor.tenantId, async (tx) =>
      selectHooks(tx, `${IS_IN_SIGHT} order by id desc`, await sightOf(tx, actor)),
    );
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.db.run(actor.tenantId, async (tx) => {
      const removed = await tx.rows(`delete from hook o where ${IS_IN_SIGHT} and id = $3 returning 1`, [
        ...(await sightOf(tx, actor)),
        id,
      ]);
      if (removed.length === 0) throw notFound('hook');
    });
  }

  /** Resolves with the turn's id. */
  async take(id: string, call: HookCall): Promise<string> {
    const [tenantId] = await this.db.lookUp('tenant_of_hook', id);
    if (!tenantId) throw notFound('hook');
    const turnId = await this.db.run(tenantId, (tx) => this.start(tx, id, call));
    this.turns.wake(tenantId);
    return turnId;
  }

  private async start(tx: TenantTx, id: string, { secret, payload, key }: HookCall): Promise<string> {
    const [hook] = await selectHooks(tx, 'id = $1', [id]);
    if (!hook) throw notFound('hook');
    if (!isSameSecret(sha256(secret), hook.secretHash))
      throw new Refusal(
        'unauthenticated',
        'wrong_secret',
        'Send the hook\'s secret as "Authorization: Bearer SECRET".',
      );
    if (payload.length > MAX_MESSAGE_CHARACTERS)
      throw new Refusal('too_large', 'body_too_large', "A hook's payload can have 100,000 characters.");
    const conversation = await lockConversation(tx, hook.conversationId);
    const senderKey = key && storableKey('hook', id, key);
    const [[earlier], waiting, warrant] = await Promise.all([
      tx.rows<{ turnId: string }>(
        'select turn_id as "turnId" from message where conversation_id = $1 and sender_key = $2',
        [conversation.id, senderKey],
      ),
      tx.rows('select from turn where conversation_id = $1 and ended_at is null', [conversation.id]),
      warrantFor(tx, principalOf(hook), conversation),
    ]);
    if (earlier) return earlier.turnId;
    if (warrant instanceof Refusal) throw warrant;
    if (waiting.length >= MOST_WAITING)
      throw new Refusal(
        'too_often',
        'hook_busy',
        `${MOST_WAITING} requests are waiting for the bot. Send this one again later.`,
      );
    const content = {
      text: hook.task,
      enclosures: [{ kind: 'quoted' as const, author: `the hook "${hook.name}"`, text: payload }],
    };
    return (
      await this.summons.start(tx, warrant, {
        cause: { kind: 'webhook', chainId: newId(), pots: [] },
        content,
        senderKey,
      })
    ).turnId;
  }
}
