import { SqlMigration } from '#libs/foundation';

export class Retirement1798900002000 extends SqlMigration {
  protected readonly sql = `
    alter table bot add is_retired boolean not null default false;
  `;
}
