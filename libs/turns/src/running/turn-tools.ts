import { Injectable } from '@nestjs/common';
import { AttachmentStore, markTakenFiles } from '#libs/conversations';
import type { AgentTool } from '#libs/gateway';
import { readerOf } from '#libs/identity';
import { PullRequests, readDocumentTool } from '#libs/integrations';
import { Knowledge, KnowledgeIndexer, searchKnowledgeTool } from '#libs/knowledge';
import { History, Learning } from '#libs/memory';
import { Storage } from '#libs/storage';
import { TenantDb } from '#libs/tenancy';
import { extendDraft } from '#libs/workspaces';
import { askChoiceTool } from './ask-choice.js';
import { sendFileTool } from './send-file.js';
import { TurnCheckout } from './turn-checkout.js';
import type { Workplace } from './workplace.js';

type Place = Omit<Workplace, 'gateway' | 'tools'>;

/** Chooses Workmate's own tools for a turn. They are the same for all turns of a conversation and revision. */
@Injectable()
export class TurnTools {
  constructor(
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
    private readonly storage: Storage,
    private readonly history: History,
    private readonly learning: Learning,
    private readonly knowledge: Knowledge,
    private readonly indexer: KnowledgeIndexer,
    private readonly pullRequests: PullRequests,
  ) {}

  for(place: Place): AgentTool[] {
    const { claim, desk, log, secretFiles, material, watchdog, reach } = place;
    const { tenant, turn, conversation, bot } = claim;
    const { store, storage } = this;
    return [
      sendFileTool({
        claim,
        desk,
        log,
        store,
        storage,
        secretFiles,
        limit: material.fileLimit,
        signal: watchdog.signal,
      }),
      // Nobody writes in a side conversation, so a pick would not reach it.
      ...(conversation.homeId ? [] : [askChoiceTool(turn, log)]),
      this.history.tool(tenant.id, conversation, turn.id),
      searchKnowledgeTool(this.knowledge, this.indexer, { tenantId: tenant.id, workspaceId: bot.workspaceId }),
      ...(bot.settings.remembers === false || conversation.homeId
        ? []
        : [this.learning.tool({ tenantId: tenant.id, turn, conversation, log })]),
      ...this.forDocuments(place),
      ...this.forUpstream(place),
      ...reach.tools,
    ];
  }

  private forDocuments({ claim, log, material: { documents }, reach }: Place): AgentTool[] {
    const { tenant, turn, conversation, mask } = claim;
    if (!documents) return [];
    return [
      readDocumentTool({
        documents,
        mask,
        handOver: reach.borrower.handOver,
        reader: () => this.db.run(tenant.id, (tx) => readerOf(tx, turn.requesterId)),
        onRestricted: async () => {
          await this.db.run(tenant.id, (tx) => markTakenFiles(tx, conversation.id));
          conversation.hasTakenFiles = true;
          if (conversation.kind !== 'group') return;
          await log.write((tx) => tx.rows('update turn set has_read_in_confidence = true where id = $1', [turn.id]));
          turn.hasReadInConfidence = true;
        },
      }),
    ];
  }

  private forUpstream(place: Place): AgentTool[] {
    const { claim, material, draft, desk, watchdog, reach } = place;
    const { conversation, repository, mask, bot } = claim;
    if (!claim.workspace.upstream || bot.settings.tier === 'read-only' || desk.found.ownFolder) return [];
    return [
      this.pullRequests.tool({
        ...reach.borrower,
        conversationId: conversation.id,
        requesterName: material.trigger?.authorName ?? 'someone',
        repository,
        mask,
        needsLeave: async () => bot.settings.tier === 'manual' || material.isPrivate(),
        async draft() {
          const own = await new TurnCheckout(place).collectWhole(watchdog.signal);
          return (own ? await extendDraft(repository, draft, own) : draft)?.commit;
        },
      }),
    ];
  }
}
