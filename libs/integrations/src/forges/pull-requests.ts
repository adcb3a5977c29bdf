import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { recordOncePerHour } from '#libs/audit';
import { Outbound, Refusal } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { Mask } from '#libs/masking';
import { TenantDb } from '#libs/tenancy';
import { type ConversationRepository, pushBranch, settingsOf, type Upstream, Upstreams } from '#libs/workspaces';
import { destinationOf } from '../integration.js';
import type { Borrower } from '../keyring.js';
import { forgeApi } from './connect.js';
import type { ForgeApi, PullRequest } from './forge.js';

const PATIENCE_MS = 5 * 60_000;

const Input = z.object({
  title: z.string().trim().min(1).max(250),
  body: z.string().max(20_000).default('').describe('Markdown. It replaces the description that the request had.'),
  commit: z.string().trim().max(250).optional().describe("One line on this step's changes, if not the title"),
});

/** The turn whose work is proposed. */
export interface Proposer extends Borrower {
  conversationId: string;
  requesterName: string;
  repository: ConversationRepository;
  mask: Mask;
  /** All the conversation's work as it is now, as one commit on `main`. */
  draft(): Promise<string | undefined>;
  /** Whether the work may be shown to others only once a person has said so. */
  needsLeave(): Promise<boolean>;
}

interface Round {
  round: number;
  branch: string;
  proposed?: string;
  request?: PullRequest | undefined;
}

/** Pushes a conversation's branch and opens its pull request, with a token that no sandbox sees. */
@Injectable()
export class PullRequests {
  constructor(
    private readonly db: TenantDb,
    private readonly upstreams: Upstreams,
    private readonly outbound: Outbound,
  ) {}

  tool(proposer: Proposer): AgentTool<typeof Input> {
    const inTurn = pLimit(1);
    return {
      name: 'open_pull_request',
      description:
        "Pushes your working folder, as it is now, to this conversation's branch, and opens a pull request. Called again, it updates the same one. It answers with the link.",
      input: Input,
      run: (input, callerLeft) =>
        inTurn(() => this.propose(proposer, input, AbortSignal.any([callerLeft, AbortSignal.timeout(PATIENCE_MS)]))),
    };
  }

  private async propose(proposer: Proposer, input: z.infer<typeof Input>, signal: AbortSignal): Promise<string> {
    const { tenantId, bot, requesterId, traffic } = proposer;
    const { upstream } = await this.db.run(tenantId, (tx) => settingsOf(tx, bot.workspaceId));
    if (!upstream?.sealedToken)
      throw new Refusal(
        'conflict',
        'no_token',
        'The workspace has no token for its repository. An admin can add one in its settings.',
      );
    const draft = await proposer.draft();
    if (!draft)
      throw new Refusal('conflict', 'no_changes', 'No file has been changed, so there is nothing to propose.');

    const connection = destinationOf(upstream);
    const isAsked = await proposer.needsLeave();
    if (isAsked) {
      const changes = await proposer.repository.git.line(['diff-tree', '-r', '--stat=100', `${draft}^`, draft]);
      const detail = [upstream.url, input.title, input.body, changes].filter(Boolean).join('\n\n');
      const leave = await proposer.ask({ detail, patternKey: 'pull request', pattern: 'open_pull_request *' });
      if (leave === 'denied' || leave === 'unanswered')
        return traffic.refuse(connection, leave, 'Nobody allowed the pull request, so nothing was pushed.');
    }
    const data = { workspace: bot.settings.workspace, bot: bot.slug };
    await this.db.run(tenantId, (tx) => recordOncePerHour(tx, { action: 'secret_used', actorId: requesterId, data }));
    return traffic.carry(connection, isAsked ? 'approved' : 'granted', () =>
      this.send(proposer, upstream, draft, input, signal),
    );
  }

  private async send(
    proposer: Proposer,
    upstream: Upstream,
    draft: string,
    input: z.infer<typeof Input>,
    signal: AbortSignal,
  ): Promise<string> {
    const { tenantId, conversationId, bot, requesterName, repository, mask } = proposer;
    const { remote, token = '' } = await this.upstreams.open(tenantId, bot.workspaceId, upstream, signal);
    const api = await forgeApi(upstream, token, this.outbound, signal);
    const { round, branch, proposed, request } = await this.openRound(proposer, api);
    if (branch === upstream.branch)
      throw new Refusal('forbidden', 'forbidden', `${branch} has become the default branch, which is never pushed to.`);

    const authorship = {
      author: bot.settings.name,
      subject: mask.text(input.commit || input.title),
      act: `proposal ${newId()}`,
      trailers: { 'Requested-By': requesterName },
    };
    const pushed = await pushBranch(repository, remote, { draft, branch, proposed, authorship }).catch(asPushProblem);
    await this.db.run(tenantId, (tx) =>
      tx.rows(
        `insert into pull_request (conversation_id, workspace_id, round, branch, proposed) values ($1, $2, $3, $4, $5)
         on conflict (tenant_id, conversation_id, workspace_id) do update set round = $3, branch = $4, proposed = $5`,
        [conversationId, bot.workspaceId, round, branch, pushed.proposed],
      ),
    );

    const description = { title: mask.text(input.title), body: mask.text(input.body) };
    const { url } = await (request
      ? api.describe(request.number, description)
      : api.open(branch, upstream.branch, description));
    const done = !request
      ? 'Opened'
      : pushed.hasMoved
        ? 'Pushed the new changes to'
        : 'No file had changed. Updated the description of';
    const warning = `\nIt conflicts with ${upstream.branch} in: ${pushed.conflicts.join(', ')}. Someone has to resolve that there, or ask for the change again in a new thread.`;
    return `${done} ${url}${pushed.conflicts.length > 0 ? warning : ''}`;
  }

  /** The forge knows which requests there are, so a call that was cut off opens no second one. */
  private async openRound({ tenantId, conversationId, bot }: Proposer, api: ForgeApi): Promise<Round> {
    const sql = 'select round, branch, proposed from pull_request where conversation_id = $1 and workspace_id = $2';
    const [last] = await this.db.run(tenantId, (tx) => tx.rows<Round>(sql, [conversationId, bot.workspaceId]));
    // The end of an id is its random part.
    const name = `workmate/${bot.slug}-${conversationId.slice(-8)}`;
    const current = last ?? { round: 1, branch: name };
    const request = await api.find(current.branch);
    if (!request || request.isOpen) return { ...current, request };
    return { round: current.round + 1, branch: `${name}-${current.round + 1}` };
  }
}

function asPushProblem(error: unknown): never {
  if (!(error instanceof Refusal) || error.code !== 'import_unauthorized') throw error;
  throw new Refusal(
    'upstream',
    'forge_refused',
    "The workspace's token may not push. An admin has to give it one that may.",
  );
}
