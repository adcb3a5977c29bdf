import { Teamwork1798900005000 } from './migrations/teamwork.js';

export const teamworkMigrations = [Teamwork1798900005000];

export { Limit, TeamLimits } from './chains/limits.js';
export { Tasks } from './chains/tasks.js';
export { Charter, EntryKind, GoalStatus } from './goals/goal.js';
export { Goals, type GoalStanding } from './goals/goals.js';
export type { Group } from './groups/group.js';
export { Groups, GroupTalk } from './groups/groups.js';
export { Teamwork } from './teamwork.js';
export { TeamModule, TeamworkModule } from './teamwork.module.js';
export { Hooks } from './time/hooks.js';
export { nextThree, type Schedule } from './time/schedule.js';
export { Schedules } from './time/schedules.js';
export { Timing } from './time/timing.js';
