import { SqlMigration } from '#libs/foundation';

export class OwnersQuestions1799000003000 extends SqlMigration {
  protected readonly sql = `alter table question add is_requesters_alone boolean not null default false;`;
}
