import { setTimeout as sleep } from 'node:timers/promises';

export const rows: Record<string, string>[] = [];

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;
export const median = (values: number[]) => percentile(values, 0.5);
export const ms = (value: number) => `${value.toFixed(Math.abs(value) < 20 ? 1 : 0)} ms`;

export async function timed(work: () => Promise<unknown>, pauseMs = 0) {
  await sleep(pauseMs);
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The sides take turns, so that the machine's moods hit all alike. Resolves with the median of each. */
export async function inTurns<Sides extends (() => Promise<unknown>)[]>(
  { warmUp, rounds, pauseMs }: { warmUp: number; rounds: number; pauseMs: number },
  ...sides: Sides
) {
  const times = sides.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++)
    for (const [place, side] of sides.entries()) times[place]?.push(await timed(side, pauseMs));
  return times.map((each) => median(each.slice(warmUp))) as { [Place in keyof Sides]: number };
}

/** A figure that has no target. */
export function note(measure: string, workmate: string) {
  rows.push({ measure, Workmate: workmate });
}

export function report(
  measure: string,
  workmate: string,
  baseline: string,
  result: string,
  target: string,
  isMet: boolean,
) {
  rows.push({ measure, Workmate: workmate, baseline, result, target, met: isMet ? 'yes' : 'NO' });
  if (!isMet) process.exitCode = 1;
}

export function reportRatio(measure: string, ours: number, baseline: number, most: number, shown = ms) {
  const ratio = ours / baseline;
  report(measure, shown(ours), shown(baseline), `${ratio.toFixed(2)} times`, `${most} times`, ratio <= most);
}

export function reportExcess(measure: string, ours: number, baseline: number, mostMs: number) {
  const excess = ours - baseline;
  report(measure, ms(ours), ms(baseline), `${ms(excess)} more`, `${mostMs} ms more`, excess <= mostMs);
}

export function reportTime(measure: string, ours: number, baseline: number | undefined, mostMs: number) {
  const [theirs, result] = baseline ? [ms(baseline), `${(ours / baseline).toFixed(2)} times`] : ['', ''];
  report(measure, ms(ours), theirs, result, `${mostMs} ms`, ours < mostMs);
}
