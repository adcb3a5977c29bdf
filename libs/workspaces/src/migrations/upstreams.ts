import { SqlMigration } from '#libs/foundation';

export class Upstreams1799100002000 extends SqlMigration {
  protected readonly sql = `
    alter table workspace add set_up text;
    grant update (set_up) on workspace to workmate_app;

    -- Its id is its workspace's.
    create table upstream (
      tenant_id uuid,
      id uuid,
      forge text not null,
      url text not null,
      branch text not null,
      follows_default boolean not null,
      sealed_token bytea,
      problem text,
      synced_at timestamptz not null default now(),
      due_at timestamptz not null,
      leased_until timestamptz,
      primary key (tenant_id, id),
      foreign key (tenant_id, id) references workspace
    );
    create index on upstream (due_at);
    call keep_to_tenant('upstream', 'select, insert, update');

    create function tenants_with_due_upstreams() returns setof uuid language sql stable
      as 'select distinct tenant_id from upstream where due_at <= now() and coalesce(leased_until < now(), true)';
    call allow_lookup('tenants_with_due_upstreams()', 'upstream', 'tenant_id, due_at, leased_until');
  `;
}
