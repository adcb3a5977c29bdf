import { SqlMigration } from '#libs/foundation';

export class TimeZones1798400001000 extends SqlMigration {
  protected readonly sql = `alter table tenant add time_zone text not null default 'UTC';`;
}
