import { SqlMigration } from '#libs/foundation';

export class Plans1798600001000 extends SqlMigration {
  protected readonly sql = `
    -- The operator's own, so it belongs to no tenant. What a plan charges never changes.
    create table plan (
      slug text primary key,
      name text not null,
      currency text not null,
      monthly_fee numeric(38) not null,
      included_usage numeric(38) not null,
      sandbox_hour numeric(38) not null,
      bots integer,
      concurrent_turns integer,
      storage_mb integer,
      is_default boolean not null
    );
    create unique index one_default_plan on plan (is_default) where is_default;
    grant select, insert, update (name, bots, concurrent_turns, storage_mb, is_default) on plan to workmate_app;

    -- A tenant has one from its first plan on. Months are written as 2026-12.
    create table account (
      tenant_id uuid primary key references tenant,
      currency text not null,
      plan text,
      open_month text not null,
      check_at timestamptz not null default now()
    );
    create index on account (check_at);
    call keep_to_tenant('account', 'select, insert, update');

    create table subscription (
      tenant_id uuid references tenant,
      since date,
      plan text,
      primary key (tenant_id, since)
    );
    call keep_to_tenant('subscription', 'select, insert, update');
  `;
}
