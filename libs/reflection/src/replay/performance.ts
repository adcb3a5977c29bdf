import type { Mask } from '#libs/masking';
import type { Desk } from '#libs/sandbox';
import { type ConversationRepository, diffBetween, pathsBetween, type Repository } from '#libs/workspaces';
import type { Recording } from '../log/recording.js';
import { stepsOf } from '../log/steps.js';
import type { Performance } from './report.js';
import type { Script } from './script.js';
import type { Played, Stage, Take } from './stage.js';

const LISTED_FILES = 1000;

export interface Means {
  script: Script;
  stage: Stage;
  repository: ConversationRepository;
  mask: Mask;
  signal: AbortSignal;
}

export const asRecorded = (recording: Recording): Take => ({
  recording,
  exchanges: recording.exchanges,
  model: recording.model,
  instructionsCommit: recording.baseCommit,
});

async function changesOf(holder: Repository, from: string, to: string): Promise<Pick<Performance, 'files' | 'diff'>> {
  return {
    files: (await pathsBetween(holder, from, to)).slice(0, LISTED_FILES),
    diff: await diffBetween(holder, from, to),
  };
}

export async function recordedPerformance(
  repository: Repository,
  recording: Recording,
  cost: string,
): Promise<Performance> {
  const { exchanges, startCommit, tree, turn } = recording;
  return {
    reply: exchanges.at(-1)?.answer ?? null,
    error: turn.outcome?.error ?? null,
    steps: stepsOf(exchanges.flatMap(({ updates }) => updates)),
    ...(await changesOf(repository, startCommit, tree ?? startCommit)),
    cost,
  };
}

/** `look` sees the desk's files, as a tree that is not kept. */
export function withFilesOf<Result>(
  { repository, mask, signal }: Means,
  desk: Desk,
  { startCommit }: Recording,
  look: (holder: Repository, tree: string) => Promise<Result>,
): Promise<Result> {
  return repository.examine(startCommit, mask, (unpack) => desk.snapshot(startCommit, unpack, signal), look);
}

export async function playedPerformance(
  played: Played,
  holder: Repository,
  from: string,
  tree: string,
  cost: string,
): Promise<Performance> {
  const { answer, failure, updates } = played;
  return {
    reply: answer ?? null,
    error: failure ? { code: failure.code, message: failure.message } : null,
    steps: stepsOf(updates),
    ...(await changesOf(holder, from, tree)),
    cost,
  };
}

export function warningsOf({ stage: { versions }, script: { recording, earlier } }: Means): string[] {
  const named = (version: string | null | undefined): string => version ?? 'no version';
  return [
    ...('present' in versions
      ? [
          `The turn ran with ${recording.runtime} ${named(versions.recorded)}, and the replay with ${named(versions.present)}.`,
        ]
      : []),
    ...([...earlier, recording].some(({ isMasked }) => isMasked)
      ? ['A secret in the record is masked, so the agent was not given quite the same.']
      : []),
  ];
}
