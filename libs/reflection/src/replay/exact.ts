import { diffBetween, pathsBetween, type Repository } from '#libs/workspaces';
import type { Recording } from '../log/recording.js';
import { stepsOf } from '../log/steps.js';
import { changedOutputs, type Parting, partingOfFiles, partingOfReplies, partingOfSteps } from './comparison.js';
import {
  asRecorded,
  type Means,
  playedPerformance,
  recordedPerformance,
  warningsOf,
  withFilesOf,
} from './performance.js';
import type { Difference, Report, Verdict } from './report.js';
import type { Played } from './stage.js';

/** Where an agent did not do as its record has it, files aside. */
export function partingsOf(
  { exchanges, turn }: Recording,
  { updates, refusals, failure, miscount, answer }: Played,
): Difference[] {
  const partings: (Parting | undefined)[] = [
    ...refusals.map(
      (refusal) => ({ kind: 'refusal', message: `The record has no answer to this. ${refusal}` }) as const,
    ),
    partingOfSteps(stepsOf(exchanges.flatMap((exchange) => exchange.updates)), stepsOf(updates)),
    failure && { kind: 'failure', message: failure.message },
    miscount && {
      kind: 'model_calls',
      message: `The agent asked its model ${miscount.asked} times, and the record has ${miscount.recorded} answers.`,
    },
    partingOfReplies(exchanges.at(-1)?.answer, answer),
  ];
  return partings.flatMap((parting) => (parting ? [{ ...parting, turnId: turn.id }] : []));
}

async function partingOfTrees(
  { tree, startCommit }: Recording,
  isReadOnly: boolean,
  holder: Repository,
  played: string,
): Promise<Parting | undefined> {
  // What a read-only bot changes is thrown away unseen.
  if (tree === undefined)
    return isReadOnly ? undefined : { kind: 'files', message: 'The record does not say how the turn left its files.' };
  const recorded = tree ?? startCommit;
  return partingOfFiles(await pathsBetween(holder, recorded, played), await diffBetween(holder, recorded, played));
}

/** The model, the approvals and the gateway's tools all answer from the record. */
export async function playExactly(means: Means): Promise<{ report: Report; verdict: Verdict }> {
  const { stage, script } = means;
  const { recording, earlier, bot } = script;
  const before: Difference[] = [];
  for (const each of earlier)
    before.push(...(await stage.play(asRecorded(each), (_desk, played) => Promise.resolve(partingsOf(each, played)))));

  const report = await stage.play(asRecorded(recording), (desk, played) =>
    withFilesOf(means, desk, recording, async (holder, tree): Promise<Report> => {
      const [original, replayed] = [
        await recordedPerformance(means.repository, recording, script.recordedCost),
        await playedPerformance(played, holder, recording.startCommit, tree, '0.00'),
      ];
      const files = await partingOfTrees(recording, bot.settings.tier === 'read-only', holder, tree);
      return {
        original,
        replayed,
        differences: [
          ...before,
          ...partingsOf(recording, played),
          ...(files ? [{ ...files, turnId: recording.turn.id }] : []),
        ],
        refusals: played.refusals,
        warnings: [...warningsOf(means), ...changedOutputs(original.steps, replayed.steps)],
        reasons: [],
      };
    }),
  );
  return { report, verdict: { matches: report.differences.length === 0 } };
}
