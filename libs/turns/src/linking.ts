import { Injectable } from '@nestjs/common';
import { passOnQuestions } from '#libs/approvals';
import { passOnBots } from '#libs/bots';
import { authorKeyOf, passOnConversations } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { type Actor, Attempts, redeemLinkCode } from '#libs/identity';
import { passOnMemory } from '#libs/memory';
import { TenantDb } from '#libs/tenancy';
import { passOnHolds } from '#libs/workspaces';
import { TurnExtensions } from './extension.js';

/** Makes one member of an account and a chat identity. Bills and logs are never rewritten, and keep both. */
@Injectable()
export class Linking {
  constructor(
    private readonly db: TenantDb,
    private readonly attempts: Attempts,
    private readonly extensions: TurnExtensions,
  ) {}

  async link(actor: Actor, code: string): Promise<void> {
    const to = actor.member.id;
    await this.attempts.count('linkCodes', to);
    await this.db.run(actor.tenantId, async (tx) => {
      const from = await redeemLinkCode(tx, actor, code);
      await passOnConversations(tx, from, to);
      const busy = await tx.rows(
        `select from turn t where requester_id = $1 and (ended_at is null or exists (select from chore where turn_id = t.id and kind = 'review'))`,
        [from],
      );
      if (busy.length > 0)
        throw new Refusal(
          'conflict',
          'conversation_busy',
          'A bot is still working for that chat identity. Try the same code again when it has finished.',
        );
      const keys = { from: authorKeyOf(from), to: authorKeyOf(to) };
      await tx.rows('update turn set requester_id = $2, author_key = $4 where requester_id = $1 and author_key = $3', [
        from,
        to,
        keys.from,
        keys.to,
      ]);
      await passOnQuestions(tx, from, to, keys);
      await passOnHolds(tx, from, to);
      await passOnBots(tx, from, to);
      await passOnMemory(tx, from, to);
      for (const extension of this.extensions.all) await extension.passOn?.(tx, from, to);
    });
  }
}
