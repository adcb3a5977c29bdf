const SHORTEST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;
/** Where nothing has changed but the time. */
const SHORTEST_IDLE_PAUSE_MS = 15_000;

/** How long a panel rests after it was drawn. Feishu counts every call against a monthly quota, so that grows with the turn. */
export function pauseOfPanel(ageMs: number, hasChanged: boolean): number {
  return Math.min(LONGEST_PAUSE_MS, Math.max(ageMs / 10, hasChanged ? SHORTEST_PAUSE_MS : SHORTEST_IDLE_PAUSE_MS));
}
