import { requireFit, type Runtime, type Runtimes } from '#libs/agents';
import type { Bot } from '#libs/bots';
import { type Conversation, keepsWorkPrivate } from '#libs/conversations';
import { CodedError } from '#libs/foundation';
import { findModel, type ProvidedModel } from '#libs/models';
import type { Seat } from '#libs/sandbox';
import type { StorageUse } from '#libs/storage';
import type { Tenant, TenantTx } from '#libs/tenancy';
import {
  type ConversationRepository,
  type Draft,
  findDraft,
  startFromDraft,
  type WorkspaceSettings,
} from '#libs/workspaces';

/** What an agent is started on. */
export interface Footing {
  model: ProvidedModel;
  runtime: Runtime;
  /** On `main`. */
  baseCommit: string;
  /** What the agent finds: that commit, with the conversation's private work on top if it has any. */
  startCommit: string;
  draft?: Draft;
}

interface Whereabouts {
  bot: Bot;
  conversation: Conversation;
  repository: ConversationRepository;
  workspace: WorkspaceSettings;
}

/** Throws a {@link CodedError} where the bot's model, runtime or repository is not to be had. */
export async function findFooting(
  tx: TenantTx,
  runtimes: Runtimes,
  whereabouts: Whereabouts,
  earlierBase: string | null,
): Promise<Footing> {
  const { id, settings } = whereabouts.bot;
  const [model, runtime, commits] = await Promise.all([
    findModel(tx, settings.model),
    runtimes.named(tx, id, settings.runtime),
    commitsOf(tx, whereabouts, earlierBase),
  ]);
  requireFit(runtime, model.provider.api, settings.tier);
  return { model, runtime, ...commits };
}

export function seatOf(
  at: { tenant: Tenant; conversation: Conversation; concurrentTurns: number; storage: StorageUse },
  { hidden, machine }: Runtime,
  fence: number,
): Seat {
  const { tenant, conversation, concurrentTurns, storage } = at;
  return {
    tenantId: tenant.id,
    conversationId: conversation.id,
    uid: conversation.uid,
    fence,
    concurrentTurns,
    hidden,
    image: tenant.sandboxImage,
    ...(machine ? { elsewhere: machine.place } : { storageLimit: storage.limit }),
  };
}

async function commitsOf(
  tx: TenantTx,
  { bot, conversation, repository, workspace }: Whereabouts,
  earlierBase: string | null,
): Promise<Omit<Footing, 'model' | 'runtime'>> {
  const mayHaveDraft = workspace.upstream !== null || keepsWorkPrivate(conversation);
  const draft = mayHaveDraft ? await findDraft(tx, conversation.id, bot.workspaceId) : undefined;
  try {
    const baseCommit = earlierBase ?? (await repository.workspace.main());
    return {
      baseCommit,
      startCommit: baseCommit,
      ...(draft && (await startFromDraft(tx, repository, draft, baseCommit))),
    };
  } catch (cause) {
    throw new CodedError(
      'workspace_unavailable',
      "The bot's workspace cannot be read. The operator needs to look at its repository.",
      { cause },
    );
  }
}
