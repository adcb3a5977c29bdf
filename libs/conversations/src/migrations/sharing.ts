import { SqlMigration } from '#libs/foundation';

export class Sharing1798400003000 extends SqlMigration {
  protected readonly sql = `
    -- is_private is what the platform last said of a group, and null until it has been asked.
    alter table conversation add is_private boolean, add shared_since timestamptz,
      add was_offered_sharing boolean not null default false;
  `;
}
