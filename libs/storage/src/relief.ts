/** Clearing goes on below the limit, or every turn would set it off again. */
const CLEARED_TO_SHARE = 0.9;

export interface DeskUse {
  bytes: number;
  idleMs: number;
  /** The turn that has begun there and not ended. */
  turnId: string | null;
}

export interface Relief<Desk> {
  /** Their turns are stopped, and empty them as they end. */
  stop: Desk[];
  clear: Desk[];
}

/**
 * Which desks give way, so that they fit into `room`. Turns are stopped only if those at work do not fit by themselves.
 * The largest go first, so that the fewest conversations notice.
 */
export function planRelief<Desk extends DeskUse>(desks: Desk[], room: number, keepMs: number): Relief<Desk> {
  const largestFirst = desks.toSorted((a, b) => b.bytes - a.bytes);
  const busy = largestFirst.filter(({ turnId }) => turnId);
  const { old = [], recent = [] } = Object.groupBy(
    largestFirst.filter(({ turnId }) => !turnId),
    ({ idleMs }) => (idleMs >= keepMs ? 'old' : 'recent'),
  );
  const stop = surplus(busy, room);
  const left = room - bytesOf(busy) + bytesOf(stop);
  const isOver = bytesOf(recent) > left;
  return { stop, clear: [...old, ...(isOver ? surplus(recent, left * CLEARED_TO_SHARE) : [])] };
}

function bytesOf(desks: DeskUse[]): number {
  return desks.reduce((sum, { bytes }) => sum + bytes, 0);
}

function surplus<Desk extends DeskUse>(desks: Desk[], room: number): Desk[] {
  let over = bytesOf(desks) - room;
  return desks.filter(({ bytes }) => (over -= bytes) + bytes > 0);
}
