import { Studies1798800004000 } from './migrations/studies.js';

export const reflectionMigrations = [Studies1798800004000];

export { Checks, type CheckWithRun } from './checks/checks.js';
export { Expectation } from './checks/expectation.js';
export { SessionExports } from './log/session-export.js';
export { Edit } from './reflect/edit.js';
export { Trial } from './reflect/evidence.js';
export { ProposalStatus } from './reflect/proposal.js';
export { Reflections } from './reflect/reflections.js';
export { Sharing } from './reflect/sharing.js';
export { ReflectionModule, StudiesModule } from './reflection.module.js';
export { Replays, type ReportedReplay } from './replay/replays.js';
export { Report, Verdict } from './replay/report.js';
export { Studies } from './studies/studies.js';
