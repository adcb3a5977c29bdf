import { Inject, Injectable } from '@nestjs/common';
import { requireFit, Runtimes } from '#libs/agents';
import { findPayload, LogWriter } from '#libs/audit';
import { today } from '#libs/billing';
import { AttachmentStore } from '#libs/conversations';
import { CodedError, CONFIG, type Config } from '#libs/foundation';
import { ModelCaller, Utilities } from '#libs/models';
import { Sandboxes } from '#libs/sandbox';
import { KnownSecrets, TenantDb, type TenantTx } from '#libs/tenancy';
import { Workspaces } from '#libs/workspaces';
import type { Expectation } from '../checks/expectation.js';
import { LOG_ERASED } from '../log/recording.js';
import type { Study } from '../studies/study.js';
import { playExactly } from './exact.js';
import { endReplay, type Replay } from './replay.js';
import type { Report, Verdict } from './report.js';
import { readScript, requireIntactRequests, type Script, type Variant } from './script.js';
import { Stage } from './stage.js';
import { playWhatIf } from './what-if.js';

export interface Assignment {
  replay: Pick<Replay, 'id' | 'turnId' | 'requestedBy'>;
  /** Without it, the replay is exact. */
  variant?: Variant;
  expectations?: Expectation[];
  /** Set where it is part of a reflection: the monthly budget for those. */
  ownBudget?: string;
}

/** Plays a turn again. Of the services that a turn has, it holds only the model and a sandbox, so it can post, land and remember nothing. */
@Injectable()
export class Player {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly sandboxes: Sandboxes,
    private readonly runtimes: Runtimes,
    private readonly workspaces: Workspaces,
    private readonly store: AttachmentStore,
    private readonly secrets: KnownSecrets,
    private readonly caller: ModelCaller,
    private readonly utilities: Utilities,
  ) {}

  /** Stores the report and the verdict. It rejects where the turn could not be played. */
  async play(
    study: Study,
    { replay, variant, expectations = [], ownBudget }: Assignment,
  ): Promise<{ report: Report; verdict: Verdict }> {
    const script = await this.db.run(study.tenantId, async (tx) => {
      const read = await readScript(tx, replay.turnId, variant);
      if (!variant) await requireIntactRequests(tx, read.recording);
      return read;
    });
    const { tenant, bot, conversation, recording } = script;
    const purpose = ownBudget ? 'reflection' : 'replay';
    const payer = { purpose, botId: bot.id, memberId: replay.requestedBy, turnId: null, ownBudget } as const;
    const { timeLimitMs } = this.config.turns;
    const overdue = new AbortController();
    const timer = setTimeout(
      () => overdue.abort(new CodedError('time_limit', 'The replay took longer than a turn may.')),
      timeLimitMs,
    );
    const signal = AbortSignal.any([study.signal, overdue.signal]);
    const log = await this.logOf(study, script);
    const seat = {
      tenantId: tenant.id,
      conversationId: conversation.id,
      uid: conversation.uid,
      concurrentTurns: 1,
      image: tenant.sandboxImage,
      storageLimit: this.config.storage.limitMb * 2 ** 20,
      scratchId: study.claimed.id,
    };
    const repository = this.workspaces.conversationRepository(tenant.id, bot.workspaceId, conversation.id);
    const runtime = await this.db.run(tenant.id, (tx) => this.runtimes.named(tx, bot.id, recording.runtime));
    if (runtime.machine ?? runtime.address)
      throw new CodedError('ran_elsewhere', "The turn ran outside Workmate's sandboxes, so it cannot be replayed.");
    requireFit(runtime, recording.model.api);
    const { sandboxes, store, db, caller, utilities } = this;
    const stage = new Stage({
      sandboxes,
      seat,
      repository,
      runtime,
      tier: bot.settings.tier,
      store,
      mask: log.mask,
      limits: this.config.turns,
      signal,
    });
    const means = { script, stage, repository, mask: log.mask, signal };
    const terms = { ...payer, price: { hour: script.sandboxHour }, limitMs: timeLimitMs };
    try {
      const { report, verdict } = await study.metering(terms, today(tenant.timeZone), () =>
        sandboxes.inScratch(seat, () =>
          variant
            ? playWhatIf({ ...means, variant, expectations, payer, log, db, caller, utilities })
            : playExactly(means),
        ),
      );
      log.add({ type: 'replayed', data: { replayId: replay.id }, payload: report });
      await log.write((tx) => endReplay(tx, replay.id, verdict));
      return { report: log.mask.value(report), verdict };
    } finally {
      clearTimeout(timer);
      await log.write(() => undefined).catch(() => undefined);
      log.close();
    }
  }

  /** What a replay says and is told repeats its turn, so it goes to that turn's log, and is erased with it. */
  async logOf(study: Study, { recording: { turn } }: Pick<Script, 'recording'>): Promise<LogWriter> {
    const scope = { tenantId: study.tenantId, conversationId: turn.conversationId, turnId: turn.id };
    const guard = async (tx: TenantTx): Promise<void> => {
      await study.keep(tx);
      if ((await findPayload(tx, scope, 'prompt')) === undefined) throw LOG_ERASED;
    };
    return new LogWriter(this.db, scope, guard, await this.db.run(study.tenantId, (tx) => this.secrets.maskOf(tx)));
  }
}
