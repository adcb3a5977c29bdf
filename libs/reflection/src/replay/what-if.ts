import { z } from 'zod';
import type { LogWriter } from '#libs/audit';
import { BudgetExceeded, costOfCharges, type Payer } from '#libs/billing';
import { CodedError } from '#libs/foundation';
import { findModel, type ModelCaller, ModelFailure, type Utilities, type Utility } from '#libs/models';
import { withRole } from '#libs/sessions';
import type { TenantDb } from '#libs/tenancy';
import { launchModelOf } from '#libs/turns';
import { examine, type Expectation } from '../checks/expectation.js';
import type { Exchange } from '../log/recording.js';
import { partingsOf } from './exact.js';
import {
  asRecorded,
  type Means,
  playedPerformance,
  recordedPerformance,
  warningsOf,
  withFilesOf,
} from './performance.js';
import type { Report, Verdict } from './report.js';
import { requestOf, type Variant } from './script.js';
import type { Take } from './stage.js';

interface LiveMeans extends Means {
  variant: Variant;
  expectations: Expectation[];
  payer: Payer & { purpose: 'replay' | 'reflection' };
  log: LogWriter;
  db: TenantDb;
  caller: ModelCaller;
  utilities: Utilities;
}

/** These say nothing about the revision. A provider's own words may quote the request, and a verdict is never erased. */
function throwIfNotTheBots(failure: CodedError | undefined): void {
  if (failure instanceof BudgetExceeded) throw failure;
  if (failure instanceof ModelFailure && failure.code !== 'context_overflow')
    throw failure.code === 'model_request_rejected'
      ? new CodedError(failure.code, "The model's provider rejected a request.")
      : failure;
}

/** The session's earlier turns come from the record, and cost nothing. The turn itself has a live model. */
export async function playWhatIf(means: LiveMeans): Promise<{ report: Report; verdict: Verdict }> {
  const { stage, script, variant, expectations, payer, log, db, caller, signal } = means;
  const { tenant, conversation, earlier, recording } = script;
  const { settings, instructionsCommit } = variant;
  const model = await db.run(tenant.id, (tx) => findModel(tx, settings.model));
  const recast = (exchange: Exchange): Exchange => ({
    ...exchange,
    text: withRole(exchange.text, settings, conversation.kind),
  });
  const utility = async (): Promise<Utility> =>
    means.utilities.open(
      {
        tenant,
        log,
        payer,
        model: await db.run(tenant.id, (tx) => findModel(tx, settings.utilityModel ?? settings.model)),
      },
      signal,
    );

  const warnings: string[] = [];
  for (const each of earlier) {
    const take = { ...asRecorded(each), exchanges: each.exchanges.map(recast) };
    const [parting] = await stage.play(take, (_desk, played) => Promise.resolve(partingsOf(each, played)));
    if (parting) warnings.push(`The earlier turn ${each.turn.id} went otherwise than it did. ${parting.message}`);
  }

  const callIds: string[] = [];
  log.onEvent = ({ type, data }) => type === 'model_request' && callIds.push(z.uuid().parse(data.callId));
  const take: Take = {
    recording,
    // Any later prompt of the turn came of how it went then.
    exchanges: recording.exchanges.slice(0, 1).map(recast),
    model: launchModelOf(model),
    instructionsCommit,
    live: { settings, call: (request) => caller.call({ tenant, model, payer, log }, request) },
  };
  return stage.play(take, async (desk, played) => {
    throwIfNotTheBots(played.failure);
    const cost = await db.run(tenant.id, (tx) => costOfCharges(tx, callIds));
    const performance = await withFilesOf(means, desk, recording, (holder, tree) =>
      playedPerformance(played, holder, recording.startCommit, tree, cost),
    );
    const findings = await examine(expectations, {
      desk,
      request: requestOf(recording),
      performance,
      utility,
      purpose: payer.purpose,
      signal,
    });
    const report = {
      original: await recordedPerformance(means.repository, recording, script.recordedCost),
      replayed: performance,
      differences: [],
      refusals: played.refusals,
      warnings: [...warningsOf(means), ...warnings],
      reasons: findings.map(({ reason }) => reason),
    };
    // A turn that fails has met nothing, not even a ceiling on its cost.
    return {
      report,
      verdict: findings.length > 0 ? { met: findings.map(({ isMet }) => isMet && !played.failure) } : {},
    };
  });
}
