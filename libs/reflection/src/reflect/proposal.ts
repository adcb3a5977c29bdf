import { z } from 'zod';
import { type Bot, botById, type Bots, type BotSettings } from '#libs/bots';
import { ERASED } from '#libs/conversations';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import type { Edit } from './edit.js';
import type { Trial } from './evidence.js';

export const ProposalStatus = z.enum(['refused', 'rejected', 'undecided', 'proposed', 'live', 'declined']);

/** The bot with the change made. The commits are set where files change. */
export interface Candidate {
  settings: BotSettings;
  base: string;
  commit: string;
}

export interface Proposal {
  id: string;
  reflectionId: string;
  botId: string;
  /** The one that it changes. */
  revision: number;
  title: string;
  why: string;
  turnIds: string[];
  edit: Edit;
  fingerprint: string;
  /** Null where it was refused. */
  candidate: Candidate | null;
  status: z.infer<typeof ProposalStatus>;
  reason: string | null;
  trials: Trial[];
  decidedBy: string | null;
  liveRevision: number | null;
  createdAt: Date;
}

export function selectProposals(tx: TenantTx, condition: string, values: unknown[]): Promise<Proposal[]> {
  return tx.rows<Proposal>(
    `select id, reflection_id as "reflectionId", bot_id as "botId", revision, title, why, turn_ids as "turnIds", edit, fingerprint, candidate,
       status, reason, evidence as trials, decided_by as "decidedBy", live_revision as "liveRevision", created_at as "createdAt"
     from proposal where ${condition}`,
    values,
  );
}

export async function addProposal(
  tx: TenantTx,
  proposal: Omit<Proposal, 'decidedBy' | 'liveRevision' | 'createdAt'>,
): Promise<void> {
  const {
    id,
    reflectionId,
    botId,
    revision,
    title,
    why,
    turnIds,
    edit,
    fingerprint,
    candidate,
    status,
    reason,
    trials,
  } = proposal;
  await tx.rows(
    `insert into proposal (id, reflection_id, bot_id, revision, title, why, turn_ids, edit, fingerprint, candidate, status, reason, evidence)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`,
    [
      id,
      reflectionId,
      botId,
      revision,
      title,
      why,
      turnIds,
      JSON.stringify(edit),
      fingerprint,
      candidate && JSON.stringify(candidate),
      status,
      reason,
      JSON.stringify(trials),
    ],
  );
}

/** As a new revision. Of the candidate's settings it takes only the two that an edit can change. */
export async function putLive(
  tx: TenantTx,
  bots: Bots,
  actor: Actor,
  { id, botId, revision, title }: Pick<Proposal, 'id' | 'botId' | 'revision' | 'title'>,
  { settings: { role, model }, base, commit }: Candidate,
  decidedBy: string | null,
): Promise<Bot> {
  const [tried, { slug }] = await Promise.all([botById(tx, botId, revision), botById(tx, botId)]);
  const instructions = commit === base ? undefined : { from: commit, expected: base, subject: title };
  const bot = await bots.adopt(
    tx,
    actor,
    { ...tried, slug, settings: { ...tried.settings, role, model } },
    instructions,
  );
  await tx.rows(`update proposal set status = 'live', decided_by = $2, live_revision = $3 where id = $1`, [
    id,
    decidedBy,
    bot.revision,
  ]);
  return bot;
}

/** Of those that cite this person's turns, and so may quote them. The change itself stays, as a revision may hold it. */
export async function eraseReasons(tx: TenantTx, authorKey: string): Promise<void> {
  const sql =
    'update proposal set title = $2, why = $2 where exists (select from turn where id = any(turn_ids) and author_key = $1)';
  await tx.rows(sql, [authorKey, ERASED]);
}
