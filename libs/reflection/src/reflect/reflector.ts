import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { type Bot, botById, Bots } from '#libs/bots';
import { notFound, Refusal } from '#libs/foundation';
import { Actor, memberById } from '#libs/identity';
import type { Mask } from '#libs/masking';
import { findModel, modelsOpenTo, type ProvidedModel, Utilities } from '#libs/models';
import { currentTenant, KnownSecrets, type Tenant, type TenantTx } from '#libs/tenancy';
import { findTurn } from '#libs/turns';
import { draftInstructions, instructionFiles, textOf, type WorkspaceRepository, Workspaces } from '#libs/workspaces';
import { type Check, selectChecks } from '../checks/check.js';
import { readRecording, type Recording } from '../log/recording.js';
import { recordedPerformance } from '../replay/performance.js';
import { Player } from '../replay/player.js';
import { endAbandonedReplays } from '../replay/replay.js';
import type { Verdict } from '../replay/report.js';
import { requestOf } from '../replay/script.js';
import type { Study } from '../studies/study.js';
import { type Case, casesOf } from './cases.js';
import { applied, type Edited, fingerprintOf, isOnlyWords, type Standing } from './edit.js';
import { ruleOn } from './evidence.js';
import { Gate } from './gate.js';
import { type Plan, planOfBot, ruleOf } from './plan.js';
import { addProposal, type Candidate, type Proposal, putLive, selectProposals } from './proposal.js';
import { type Idea, propose, type ReadCase } from './proposer.js';

const MOST_READ = 12;
const MOST_UNSEEN = 4;
const LARGEST_FILE = 64_000;
const MOST_FILES = 200;

export const NO_PLAN = new Refusal(
  'conflict',
  'no_reflection_budget',
  'The bot has no budget for reflection. An admin can give it one.',
);

interface Subject {
  bot: Bot;
  standing: Standing;
  repository: WorkspaceRepository;
  base: string;
}

interface Winner {
  proposal: Pick<Proposal, 'id' | 'botId' | 'revision' | 'title'>;
  candidate: Candidate;
}

interface Gathered {
  tenant: Tenant;
  bot: Bot;
  memberId: string;
  plan: Plan;
  model: ProvidedModel;
  models: string[];
  cases: Case[];
  checks: Check[];
  earlier: Proposal[];
  mask: Mask;
}

async function recordingOf(tx: TenantTx, turnId: string): Promise<Recording> {
  const turn = await findTurn(tx, turnId);
  if (!turn) throw notFound('turn');
  return readRecording(tx, turn);
}

/** Reads the turns that went badly, has changes proposed, and takes each through the gate. */
@Injectable()
export class Reflector {
  constructor(
    private readonly player: Player,
    private readonly utilities: Utilities,
    private readonly workspaces: Workspaces,
    private readonly secrets: KnownSecrets,
    private readonly bots: Bots,
  ) {}

  async run(study: Study): Promise<undefined> {
    const { id } = study.claimed;
    const { tenant, bot, memberId, plan, model, models, cases, checks, earlier, mask } = await study.write((tx) =>
      this.gather(tx, id),
    );
    const repository = this.workspaces.repository(tenant.id, bot.workspaceId);
    const base = await repository.main();
    const standing = { settings: bot.settings, files: await filesAt(repository, base), models };
    const { bad = [], good = [] } = Object.groupBy(cases, ({ signals }) => (signals.length > 0 ? 'bad' : 'good'));
    // What has led to a change that is live is dealt with.
    const mended = new Set(earlier.flatMap(({ status, turnIds }) => (status === 'live' ? turnIds : [])));
    const read = await this.read(study, bot, bad.filter(({ turnId }) => !mended.has(turnId)).slice(0, MOST_READ));
    await study.write((tx) =>
      tx.rows('update reflection set turn_ids = $2 where id = $1', [id, read.map(({ turnId }) => turnId)]),
    );

    const context = { tenant, model, payer: { botId: bot.id, memberId, turnId: null, ownBudget: plan.monthly } };
    const settled = earlier.filter(
      ({ status, revision }) =>
        status === 'rejected' || status === 'declined' || (status === 'proposed' && revision === bot.revision),
    );
    const tried = settled.slice(0, 20).map(({ title, status, reason }) => ({ title, status, reason }));
    const ideas =
      read.length > 0 ? await propose(this.utilities.open(context, study.signal), standing, read, tried) : [];
    const gate = new Gate({
      study,
      player: this.player,
      memberId,
      ownBudget: plan.monthly,
      revision: bot.revision,
      current: { settings: bot.settings, instructionsCommit: base },
      checks,
      unseen: good.filter(({ turnId }) => !checks.some((check) => check.turnId === turnId)).slice(0, MOST_UNSEEN),
      judging: async (turnId, work) => {
        const recording = await study.write((tx) => recordingOf(tx, turnId));
        const log = await this.player.logOf(study, { recording });
        return work(this.utilities.open({ ...context, log }, study.signal), requestOf(recording)).finally(() =>
          log.write(() => log.close()),
        );
      },
    });

    const known = new Set(settled.map(({ fingerprint }) => fingerprint));
    const winners: Winner[] = [];
    for (const idea of ideas) {
      if (known.has(fingerprintOf(idea.edit))) continue;
      known.add(fingerprintOf(idea.edit));
      const winner = await this.tryOut(study, gate, mask, idea, { bot, standing, repository, base });
      if (winner) winners.push(winner);
    }
    await study.write((tx) => this.conclude(tx, id, plan.setBy, winners));
    return undefined;
  }

  async fail(tx: TenantTx, id: string, error: Verdict['error']): Promise<void> {
    await endAbandonedReplays(tx);
    await tx.rows(`update reflection set status = 'failed', error = $2 where id = $1 and status <> 'done'`, [
      id,
      JSON.stringify(error),
    ]);
  }

  private async gather(tx: TenantTx, id: string): Promise<Gathered> {
    const sql = 'select bot_id as "botId", requested_by as "memberId" from reflection where id = $1';
    const [reflection] = await tx.rows<{ botId: string; memberId: string }>(sql, [id]);
    if (!reflection) throw notFound('reflection');
    const [bot, plan] = await Promise.all([botById(tx, reflection.botId), planOfBot(tx, reflection.botId)]);
    if (!plan) throw NO_PLAN;
    return {
      bot,
      plan,
      memberId: reflection.memberId,
      tenant: await currentTenant(tx),
      model: await findModel(tx, bot.settings.utilityModel ?? bot.settings.model),
      models: (await modelsOpenTo(tx)).map(({ name }) => name),
      cases: await casesOf(tx, bot),
      checks: await selectChecks(tx, 'bot_id = $1', [bot.id]),
      earlier: await selectProposals(tx, 'bot_id = $1 order by id desc', [bot.id]),
      mask: await this.secrets.maskOf(tx),
    };
  }

  /** One whose log has been erased is passed over. */
  private async read(study: Study, bot: Bot, cases: Case[]): Promise<ReadCase[]> {
    const read: ReadCase[] = [];
    for (const each of cases) {
      const recording = await study
        .write((tx) => recordingOf(tx, each.turnId))
        .catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error;
        });
      if (!recording) continue;
      const repository = this.workspaces.conversationRepository(
        study.tenantId,
        bot.workspaceId,
        recording.turn.conversationId,
      );
      await repository.ensureExists();
      read.push({
        ...each,
        request: requestOf(recording),
        work: await recordedPerformance(repository, recording, '0.00'),
      });
    }
    return read;
  }

  private async tryOut(
    study: Study,
    gate: Gate,
    mask: Mask,
    { cases, ...said }: Idea,
    { bot, standing, repository, base }: Subject,
  ): Promise<Winner | undefined> {
    const { title, why, edit } = mask.value(said);
    const turnIds = cases.map(({ turnId }) => turnId);
    const proposal = {
      id: newId(),
      reflectionId: study.claimed.id,
      botId: bot.id,
      revision: bot.revision,
      title,
      why,
      edit,
      turnIds,
      fingerprint: fingerprintOf(said.edit),
    };
    let edited: Edited;
    try {
      edited = applied(edit, standing);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await study.write((tx) =>
        addProposal(tx, { ...proposal, candidate: null, status: 'refused', reason: error.message, trials: [] }),
      );
      return undefined;
    }
    const authorship = { author: bot.settings.name, subject: 'A proposal', act: `proposal ${proposal.id}` };
    const commit = edited.files.size > 0 ? await draftInstructions(repository, base, edited.files, authorship) : base;
    const candidate = { settings: edited.settings, base, commit };
    const trials = await gate.try({ settings: edited.settings, instructionsCommit: commit }, cases);
    const ruling = ruleOn(trials);
    await study.write((tx) => addProposal(tx, { ...proposal, candidate, ...ruling, trials }));
    return ruling.status === 'proposed' && isOnlyWords(edited) ? { proposal, candidate } : undefined;
  }

  /** Only the first can go live by itself, as the others were tried without it. */
  private async conclude(tx: TenantTx, id: string, planner: string, [winner]: Winner[]): Promise<void> {
    await endAbandonedReplays(tx);
    await tx.rows(`update reflection set status = 'done' where id = $1`, [id]);
    const member = await memberById(tx, planner);
    if (!winner || member.status === 'removed' || !(await ruleOf(tx)).goesLive) return;
    await tx.rows('savepoint before_going_live');
    try {
      const { slug, revision } = await putLive(
        tx,
        this.bots,
        new Actor(tx.tenantId, member),
        winner.proposal,
        winner.candidate,
        null,
      );
      await record(tx, {
        action: 'settings_changed',
        actorId: planner,
        data: { bot: slug, revision, proposalId: winner.proposal.id, byItself: true },
      });
    } catch (error) {
      // It then waits for a maintainer.
      if (!(error instanceof Refusal)) throw error;
      await tx.rows('rollback to before_going_live');
    }
  }
}

async function filesAt(repository: WorkspaceRepository, commit: string): Promise<Standing['files']> {
  const files = new Map<string, string | undefined>();
  for (const { path, size } of await instructionFiles(repository, commit)) {
    const content =
      size <= LARGEST_FILE && files.size < MOST_FILES ? await textOf(repository, commit, path) : undefined;
    files.set(path, content?.match(/[\0\uFFFD]/) ? undefined : content);
  }
  return files;
}
