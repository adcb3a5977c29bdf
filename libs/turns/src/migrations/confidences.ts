import { SqlMigration } from '#libs/foundation';

export class Confidences1799100005000 extends SqlMigration {
  protected readonly sql = `alter table turn add has_read_in_confidence boolean not null default false;`;
}
