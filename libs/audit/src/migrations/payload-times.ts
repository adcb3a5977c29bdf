import { SqlMigration } from '#libs/foundation';

export class PayloadTimes1798400002000 extends SqlMigration {
  protected readonly sql = `
    -- A payload that was first stored before something was said cannot hold it.
    alter table payload add created_at timestamptz not null default now();
  `;
}
