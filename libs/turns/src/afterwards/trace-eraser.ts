import { Inject, Injectable } from '@nestjs/common';
import { Runtimes } from '#libs/agents';
import { eraseQuestions, selectQuestions } from '#libs/approvals';
import { erasePayloads } from '#libs/audit';
import { quotasOf } from '#libs/billing';
import {
  AttachmentStore,
  conversationById,
  eraseCards,
  ERASED,
  eraseSentFiles,
  eraseTraces,
  lockConversation,
  type Sighting,
} from '#libs/conversations';
import { CONFIG, type Config } from '#libs/foundation';
import { type Clues, tracesOf } from '#libs/memory';
import { Sandboxes } from '#libs/sandbox';
import { eraseSessions } from '#libs/sessions';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { closeQuestion } from '../control/questions.js';
import { cancelRenewal, finishChore } from './chore.js';
import { ErasureDetails } from './erasures.js';
import type { Errand } from './errand.js';

/** Removes what one conversation holds of something that was erased. It runs between two turns, and all of it can be done again. */
@Injectable()
export class TraceEraser {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly sandboxes: Sandboxes,
    private readonly store: AttachmentStore,
    private readonly runtimes: Runtimes,
  ) {}

  async run(errand: Errand): Promise<void> {
    const { tenantId, chore } = errand;
    const { conversationId } = chore;
    const { since, clues } = ErasureDetails.parse(chore.details);
    await errand.write((tx) => this.eraseRecords(tx, { conversationId, since }, clues));

    const [{ concurrentTurns }, { uid, botId }, turns] = await this.db.run(tenantId, (tx) =>
      Promise.all([
        quotasOf(tx),
        conversationById(tx, conversationId),
        tx.rows('select from turn where conversation_id = $1 and attempts > 0 limit 1', [conversationId]),
      ]),
    );
    const seat = { tenantId, conversationId, uid, concurrentTurns: concurrentTurns ?? this.config.turns.perTenant };
    if (turns.length > 0 && !(await this.sandboxes.wipe(seat))) throw new Error('A turn still has the desk.');
    // A person's machine may never come back, and is theirs.
    for (const { runtime } of await this.db.run(tenantId, (tx) => this.runtimes.offers(tx, botId)))
      if (runtime.machine) await this.sandboxes.wipe({ ...seat, elsewhere: runtime.machine.place }).catch(() => false);
    await errand.write((tx) => finishChore(tx, chore));
  }

  private async eraseRecords(tx: TenantTx, sighting: Sighting, clues: Clues): Promise<void> {
    const { conversationId, since } = sighting;
    await lockConversation(tx, conversationId);
    for (const { id } of await selectQuestions(tx, `conversation_id = $1 and status = 'open' and kind = 'choice'`, [
      conversationId,
    ]))
      await closeQuestion(tx, id, 'withdrawn');
    await eraseTraces(tx, sighting, tracesOf(clues));
    const turns = await tx.rows<{ id: string; hasReply: boolean }>(
      `with since as (
         select id, exists (select from message where turn_id = turn.id and kind in ('reply', 'notice')) as has_reply
         from turn where conversation_id = $1 and ended_at >= $2
       )
       update turn set choice = null, outcome = case when has_reply then outcome - 'choice'
         else outcome - '{choice,sentFiles}'::text[] || jsonb_strip_nulls(jsonb_build_object('reply', case when outcome ? 'reply' then $3 end)) end
       from since where turn.id = since.id returning turn.id, has_reply as "hasReply"`,
      [conversationId, since, ERASED],
    );
    const ids = turns.map(({ id }) => id);
    const [files] = await Promise.all([
      eraseSentFiles(
        tx,
        turns.flatMap(({ id, hasReply }) => (hasReply ? [] : id)),
      ),
      eraseCards(tx, ids),
      eraseQuestions(tx, ids, ERASED),
      erasePayloads(tx, conversationId, since),
      eraseSessions(tx, conversationId, since),
      cancelRenewal(tx, conversationId),
    ]);
    for (const id of files) await this.store.erase(tx.tenantId, id);
  }
}
