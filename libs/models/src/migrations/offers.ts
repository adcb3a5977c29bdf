import { SqlMigration } from '#libs/foundation';

export class Offers1798600002000 extends SqlMigration {
  protected readonly sql = `
    -- The operator's own, so it belongs to no tenant.
    create table offered_provider (
      id uuid primary key,
      slug text not null unique,
      currency text not null,
      api text not null,
      base_url text not null,
      sealed_key bytea not null,
      models jsonb not null,
      created_at timestamptz not null default now()
    );
    grant select, insert, update, delete on offered_provider to workmate_app;
  `;
}
