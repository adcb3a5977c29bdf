import { Chores1798400007000 } from './migrations/chores.js';
import { Control1798300005000 } from './migrations/control.js';
import { Turns1798200008000 } from './migrations/turns.js';

export const turnsMigrations = [Turns1798200008000, Control1798300005000, Chores1798400007000];

export { Chores } from './afterwards/chores.js';
export { type Erasure, Erasures } from './afterwards/erasures.js';
export { Approvals } from './control/approvals.js';
export type { Feedback } from './control/feedback.js';
export { HeldWork } from './control/held-work.js';
export { TurnControls } from './control/turn-controls.js';
export { TurnRunner } from './running/turn-runner.js';
export { TURN_QUEUE, TurnQueue, WakeUp } from './turn-queue.js';
export { type SessionRecord, TurnReader } from './turn-reader.js';
export { type Turn, TurnStatus } from './turn.js';
export { TurnRunnerModule, TurnsModule } from './turns.module.js';
