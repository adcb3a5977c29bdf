import { Floors1798900004000 } from './migrations/floors.js';
import { Chores1798400007000 } from './migrations/chores.js';
import { Control1798300005000 } from './migrations/control.js';
import { Parking1799000002000 } from './migrations/parking.js';
import { Regrets1798800003000 } from './migrations/regrets.js';
import { Turns1798200008000 } from './migrations/turns.js';
import { TurnTelemetry1798700000020 } from './migrations/telemetry.js';
import { Confidences1799100005000 } from './migrations/confidences.js';
import { History1798500007000 } from './migrations/history.js';

export const turnsMigrations = [
  Turns1798200008000,
  Control1798300005000,
  Chores1798400007000,
  History1798500007000,
  TurnTelemetry1798700000020,
  Regrets1798800003000,
  Floors1798900004000,
  Parking1799000002000,
  Confidences1799100005000,
];

export { addChore, lockClaims } from './afterwards/chore.js';
export { Chores } from './afterwards/chores.js';
export { type Erasure, Erasures } from './afterwards/erasures.js';
export { Approvals } from './control/approvals.js';
export type { Feedback } from './control/feedback.js';
export { HeldWork } from './control/held-work.js';
export { stopTurns } from './control/stop.js';
export { TurnControls } from './control/turn-controls.js';
export { Histories, type SessionRecord } from './history/histories.js';
export { Overview } from './history/overview.js';
export type { TurnRecord } from './history/turn-records.js';
export { Linking } from './linking.js';
export { takeRegrets } from './control/regrets.js';
export { HeadStarts } from './running/head-start.js';
export { launchModelOf } from './running/launch-model.js';
export { unpark } from './running/parking.js';
export { Watchdog } from './running/watchdog.js';
export { TurnRunner } from './running/turn-runner.js';
export { BudgetWarnings } from './spending/budget-warnings.js';
export { TurnGauges } from './turn-gauges.js';
export { TURN_QUEUE, TurnQueue, WakeUp } from './turn-queue.js';
export { inspectableTurn, readableTurn, TurnReader } from './turn-reader.js';
export { findTurn, type Turn, TurnStatus } from './turn.js';
export { TurnRunnerModule, TurnsModule } from './turns.module.js';
export { StorageKeeper } from './storage/storage-keeper.js';
export { conversationsAtWork } from './storage/at-work.js';
export { type Equipment, type TurnAtWork, type TurnEnd, type TurnExtension, TurnExtensions } from './extension.js';
export type { Asking } from './control/questions.js';
export { TURN_COLUMNS } from './turn.js';
