import { Turns1798200008000 } from './migrations/turns.js';

export const turnsMigrations = [Turns1798200008000];

export { TurnRunner } from './running/turn-runner.js';
export { TURN_QUEUE, TurnQueue, WakeUp } from './turn-queue.js';
export { TurnReader } from './turn-reader.js';
export { type Turn, TurnStatus } from './turn.js';
export { TurnRunnerModule, TurnsModule } from './turns.module.js';
