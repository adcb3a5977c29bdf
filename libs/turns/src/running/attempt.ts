import { Inject, Injectable, Logger } from '@nestjs/common';
import type { LogWriter } from '#libs/audit';
import { BudgetExceeded } from '#libs/billing';
import { Outbox } from '#libs/conversations';
import {
  CodedError,
  CONFIG,
  type Config,
  inSpan,
  Notifications,
  Outage,
  shorten,
  storableText,
} from '#libs/foundation';
import { type AgentTool, Gateway, type Outside, type TurnGateway } from '#libs/gateway';
import { keepOutOfLogs } from '#libs/masking';
import { Sandboxes } from '#libs/sandbox';
import { conflictNote, ON_BRANCH } from '#libs/sessions';
import { keptBytes, noRoom } from '#libs/storage';
import { TenantDb } from '#libs/tenancy';
import { extendDraft, type HoldReason, type Work } from '#libs/workspaces';
import { Renewals } from '../afterwards/renewals.js';
import { TurnExtensions } from '../extension.js';
import { StorageWatch } from '../storage/storage-watch.js';
import type { Ending } from '../turn.js';
import { Asker, type AskingMeans } from './asker.js';
import type { Claim } from './claim.js';
import { Failures } from './failure.js';
import { asStopped, storeEnding } from './finish.js';
import { type Footing, seatOf } from './footing.js';
import { HeadStarts } from './head-start.js';
import { instructionsFor } from './instructions.js';
import { CutOff, type Lease, Stopped } from './lease.js';
import type { LivePanel } from './live-panel.js';
import { Materials } from './material.js';
import { Reaches } from './reach.js';
import { SecretFiles } from './secrecy.js';
import { SetUps } from './set-up.js';
import { takeUpPausedWork } from './take-up-paused-work.js';
import { TurnAgent } from './turn-agent.js';
import { TurnCheckout } from './turn-checkout.js';
import { TurnTelemetry } from './turn-telemetry.js';
import { TurnTools } from './turn-tools.js';
import { Watchdog } from './watchdog.js';
import type { Workplace } from './workplace.js';

const SALVAGE_MS = 60_000;
const MAX_ANSWER_CHARACTERS = 1_000_000;
/** After these, the same history would fail again. */
const SPOILS_SESSION = ['context_overflow', 'model_request_rejected', 'agent_error'];

const INTERRUPTED = new CodedError(
  'interrupted',
  'The work was interrupted more than once, so it was not started again. Ask again to retry.',
);
const NO_ANSWER = new CodedError('no_answer', 'The agent ended its turn without an answer. Try again.');

function held(reason: HoldReason, ...works: (Work | undefined)[]): Ending['holds'] {
  return works.flatMap((work) => (work ? [{ ...work, reason }] : []));
}

/** Then it joins the conversation's draft, which is its branch where the workspace follows a repository. */
async function staysOffMain({ claim, draft, material }: Workplace): Promise<boolean> {
  return draft !== undefined || claim.workspace.upstream !== null || material.isPrivate();
}

/** Only an earlier attempt can have told the session of it. */
function neverBegun({ turn }: Claim): Ending {
  return { result: { cancelled: true }, holds: [], isUnheard: true, spoiledSession: turn.attempts > 1 };
}

/** One go at a turn's work, from taking the desk to knowing how the turn should end. It never moves `main`. */
@Injectable()
export class Attempts {
  private readonly logger = new Logger(Attempts.name);
  private readonly shutdown = new AbortController();
  private readonly asking: AskingMeans;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly sandboxes: Sandboxes,
    private readonly headStarts: HeadStarts,
    private readonly failures: Failures,
    private readonly gateway: Gateway,
    private readonly materials: Materials,
    private readonly tools: TurnTools,
    private readonly setUps: SetUps,
    private readonly renewals: Renewals,
    private readonly reaches: Reaches,
    private readonly storageWatch: StorageWatch,
    private readonly telemetry: TurnTelemetry,
    private readonly extensions: TurnExtensions,
    db: TenantDb,
    notifications: Notifications,
    outbox: Outbox,
  ) {
    this.asking = { db, notifications, outbox, patienceMs: config.turns.approvalMs, shutdown: this.shutdown.signal };
  }

  /** From now on a turn that waits for a person is cut off, for another worker to take up. */
  stopWaiting(): void {
    this.shutdown.abort();
  }

  /** Throws only where the turn is to be taken up again; any other trouble is an ending. */
  async run(claim: Claim, log: LogWriter, lease: Lease, panel: LivePanel): Promise<Ending> {
    if (claim.approach === 'cancel') return neverBegun(claim);
    const watchdog = new Watchdog(this.config.turns, [lease.signal, lease.stopSignal]);
    try {
      const { footing, turn, conversation, tenant } = claim;
      if (footing instanceof CodedError) throw footing;
      // One that has acted needs its desk, to keep what it has done.
      if (claim.meter instanceof BudgetExceeded && !turn.hasActed) throw claim.meter;
      if (!turn.hasActed && keptBytes(claim.storage) >= claim.storage.limit) throw noRoom(claim.storage);
      const { model, runtime } = footing;
      const material = await inSpan('briefing', {}, () =>
        this.materials.gather(claim, runtime.takesImages && !!model.images, log, watchdog.signal),
      );
      // Its question has been recalled meanwhile.
      if (!turn.hasActed && !material.trigger) return neverBegun(claim);
      const asker = new Asker(claim, log, panel, watchdog, this.asking);
      const at = { ...claim, tenantId: tenant.id };
      const equipment = await Promise.all(
        this.extensions.all.flatMap((each) => each.equip?.(at, (asking) => asker.ask(asking)) ?? []),
      );
      const seat = seatOf(claim, runtime, turn.fence);
      const giveUp = turn.hasActed ? undefined : watchdog.signal;
      const desk = await this.telemetry.takingDesk(() =>
        this.sandboxes.take(seat, giveUp, this.headStarts.settled(conversation.id)),
      );
      const secretFiles = new SecretFiles();
      const seated = {
        ...footing,
        claim,
        material,
        instructions: await instructionsFor({ ...footing, claim, desk }).catch(async (error: unknown) => {
          await desk.release(null);
          throw error;
        }),
        desk,
        log,
        watchdog,
        notes: [...(claim.workspace.upstream ? [ON_BRANCH] : []), ...equipment.flatMap((each) => each.notes)],
        asker,
        reach: this.reaches.open(claim, log, watchdog, asker, desk),
        renewals: this.renewals,
        secretFiles,
      };
      const tools = [...this.tools.for(seated), ...equipment.flatMap((each) => each.tools)];
      const gateway = this.openGateway(claim, footing, log, watchdog, tools, seated.reach.outside);
      claim.mask.add(keepOutOfLogs(gateway.token));
      const place: Workplace = { ...seated, gateway, tools };
      const work = (): Promise<Ending> => this.runAtDesk(place);
      const ending = await (runtime.machine ? work() : this.storageWatch.during(place, work));
      const warnings = secretFiles.warnings(turn.terms.language);
      return { ...ending, warnings, remarks: material.remarks, size: gateway.models.size };
    } catch (error) {
      if (watchdog.signal.reason instanceof Stopped && !claim.turn.hasActed) return neverBegun(claim);
      // The agent never saw this request, so the next session has to be told of it.
      return {
        result: await this.failures.resultOf(claim, watchdog.signal.aborted ? watchdog.signal.reason : error),
        holds: [],
        isUnheard: !claim.turn.hasActed,
        spoiledSession: true,
      };
    } finally {
      watchdog.dispose();
    }
  }

  private async runAtDesk(place: Workplace): Promise<Ending> {
    const { claim, desk, gateway, watchdog } = place;
    const checkout = new TurnCheckout(place);
    const hasOwnFiles = checkout.isThisTurns;
    const over = new AbortController();
    let warmKey: string | null = null;
    let continues: string | undefined;
    try {
      if (claim.approach === 'give_up') throw claim.turn.isStopped ? new Stopped() : INTERRUPTED;
      if (claim.meter instanceof BudgetExceeded) throw claim.meter;
      desk.serveGateway((connection) => gateway.accept(connection));
      await inSpan('checkout', {}, () => checkout.prepare(watchdog.signal));
      if (!hasOwnFiles) place.notes.push(...(await this.setUps.ensure(place)));
      const takenUp = await takeUpPausedWork(place, hasOwnFiles);
      continues = takenUp?.holdId;
      const agent = new TurnAgent(place, takenUp?.commit, over.signal);
      const ending = await this.conclude(place, agent, checkout, await agent.answer());
      const isResident = !place.runtime.address && (claim.bot.settings.resident ?? place.runtime.isResident ?? true);
      if (isResident && !watchdog.signal.aborted) warmKey = await agent.warmKey(claim.turn.fence);
      return { ...ending, continues };
    } catch (error) {
      const result = await this.failures.resultOf(claim, watchdog.signal.aborted ? watchdog.signal.reason : error);
      const code = 'error' in result ? result.error.code : '';
      const isWorthKeeping =
        checkout.isThisTurns && claim.bot.settings.tier !== 'read-only' && !code.startsWith('work_');
      const holds = isWorthKeeping ? await this.salvage(place, checkout) : [];
      return {
        result,
        holds,
        continues: holds.length > 0 ? continues : undefined,
        isUnheard: gateway.models.steps === 0 && !claim.turn.hasActed,
        spoiledSession: gateway.models.steps === 0 || SPOILS_SESSION.includes(code),
      };
    } finally {
      over.abort();
      place.asker.close();
      const settled = gateway.close();
      // The reply need not wait for this: the link delivers it before any command of the next turn.
      void (claim.turn.hasReadInConfidence ? desk.releaseEmptied() : desk.release(warmKey));
      await settled;
    }
  }

  private async conclude(place: Workplace, agent: TurnAgent, checkout: TurnCheckout, said: string): Promise<Ending> {
    const { claim, log, draft } = place;
    const { signal } = place.watchdog;
    const result = { answer: shorten(storableText(claim.mask.text(said)), MAX_ANSWER_CHARACTERS) };
    const hasChanges = await checkout.hasChanges(false, signal);
    if (hasChanges && claim.bot.settings.tier === 'read-only') return { result, holds: [], discardedChanges: true };
    const isPrivate = hasChanges && (await staysOffMain(place));
    const own = isPrivate ? await checkout.collectWhole(signal) : undefined;
    if (own)
      return { result, holds: [{ ...own, reason: 'private', draft: await extendDraft(claim.repository, draft, own) }] };

    const { ordinary, guarded } = hasChanges && !isPrivate ? await checkout.collect(signal) : {};
    if (!said && !ordinary && !guarded && !claim.turn.choice) throw NO_ANSWER;
    if (!ordinary) return { result, holds: held('protected', guarded) };

    const unmerged = { result, work: ordinary, holds: held('protected', guarded) };
    const reconciled = await checkout
      .reconcile(
        ordinary,
        {
          // The merge replaces the checkout's files, so from here on recovery must not need them.
          prepare: () => storeEnding(claim, { ...unmerged, isProvisional: true }, log),
          resolve: (paths) => agent.prompt(conflictNote(paths)),
        },
        signal,
      )
      .catch((error: unknown) => {
        if (error instanceof CutOff) throw error;
        if (signal.reason instanceof Stopped) return;
        // The answer and the work stand, whatever went wrong with the merge.
        this.logger.warn({ err: error, turnId: claim.turn.id }, 'a conflict could not be put to the agent');
      });
    if (signal.reason instanceof Stopped) return asStopped(unmerged);
    return reconciled
      ? { result, work: reconciled.ordinary, holds: held('protected', guarded, reconciled.guarded) }
      : { result, holds: [...held('conflict', ordinary), ...held('protected', guarded)] };
  }

  /** What a failed turn had done is kept, off `main`. */
  private async salvage(place: Workplace, checkout: TurnCheckout): Promise<Ending['holds']> {
    const signal = AbortSignal.timeout(SALVAGE_MS);
    try {
      if (!(await checkout.hasChanges(true, signal))) return [];
      if (await staysOffMain(place))
        return held('stopped', await checkout.collectWhole(signal)).map((hold) => ({ ...hold, isPrivate: true }));
      const { ordinary, guarded } = await checkout.collect(signal);
      return [...held('stopped', ordinary), ...held('protected', guarded)];
    } catch (err) {
      this.logger.warn({ err, turnId: place.claim.turn.id }, 'the work of a failed turn could not be kept');
      return [];
    }
  }

  private openGateway(
    { tenant, turn }: Claim,
    { model, runtime }: Footing,
    log: LogWriter,
    watchdog: Watchdog,
    tools: AgentTool[],
    outside: Outside,
  ): TurnGateway {
    const payer = {
      purpose: 'turn',
      botId: turn.botId,
      memberId: turn.requesterId,
      turnId: turn.id,
      pots: turn.terms.cause?.pots,
    } as const;
    return this.gateway.open(
      turn.conversationId,
      { tenant, model, payer, log, asides: runtime.asideModels },
      {
        beforeToolCall: async () => {
          if (turn.hasActed) return;
          try {
            await log.write((tx) => tx.rows('update turn set has_acted = true where id = $1', [turn.id]));
          } catch (error) {
            // The agent only sees its answer break off, and would report that as a fault of its own.
            if (error instanceof Outage) watchdog.stop(error);
            throw error;
          }
          turn.hasActed = true;
        },
        giveUp: (reason) => watchdog.stop(reason),
      },
      tools,
      outside,
    );
  }
}
