import { SqlMigration } from '#libs/foundation';

export class Retention1798600202000 extends SqlMigration {
  protected readonly sql = `
    -- Null keeps it for good.
    create table retention (
      tenant_id uuid primary key references tenant,
      conversation_days integer check (conversation_days > 0),
      log_days integer check (log_days > 0),
      due_at timestamptz not null default now()
    );
    call keep_to_tenant('retention', 'select, insert, update');

    create function tenants_with_due_retention() returns setof uuid language sql stable
      as 'select tenant_id from retention where due_at < now() and coalesce(conversation_days, log_days) is not null';
    call allow_lookup('tenants_with_due_retention()', 'retention', 'tenant_id, conversation_days, log_days, due_at');

    -- What has been erased for its age, so that it is not looked at again.
    alter table turn add is_log_expired boolean not null default false, add is_expired boolean not null default false;
    alter table session add is_expired boolean not null default false;
  `;
}
