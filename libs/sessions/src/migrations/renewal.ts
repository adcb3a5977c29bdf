import { SqlMigration } from '#libs/foundation';

export class Renewal1798400006000 extends SqlMigration {
  protected readonly sql = `
    alter table session
      -- As the provider counted them, at the session's first call and at its last.
      add opening_tokens integer, add context_tokens integer not null default 0,
      -- The version of each entry of memory that its agent has been told of, by the entry's number.
      add memory jsonb not null default '{}',
      -- What it left to the session that followed it.
      add handover jsonb, add closed_at timestamptz;
  `;
}
