import { OwnersQuestions1799000003000 } from './migrations/machines.js';
import { Questions1798300002000 } from './migrations/questions.js';

export const approvalsMigrations = [Questions1798300002000, OwnersQuestions1799000003000];

export {
  addQuestion,
  eraseQuestions,
  findQuestion,
  type NewQuestion,
  passOnQuestions,
  type Question,
  questionTopic,
  selectQuestions,
  type Settlement,
  settleQuestion,
  storePicks,
} from './question.js';
export { type Decider, isRequester, mayAnswer } from './rights.js';
export { grant, grantsOf, isGranted, revokeGrants } from './standing.js';
