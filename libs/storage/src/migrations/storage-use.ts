import { SqlMigration } from '#libs/foundation';

export class StorageUse1798600301000 extends SqlMigration {
  protected readonly sql = `
    -- In bytes: the last measurement, and what has been let in since.
    create table storage_use (
      tenant_id uuid primary key references tenant,
      repositories bigint not null default 0,
      attachments bigint not null default 0,
      sandboxes bigint not null default 0,
      measured_at timestamptz,
      -- Null while nothing can have changed, so that an idle tenant is never looked at.
      due_at timestamptz,
      lease_until timestamptz,
      clearing_asked_at timestamptz
    );
    create index storage_use_due on storage_use (coalesce(lease_until, due_at));
    call keep_to_tenant('storage_use', 'select, insert, update');

    create function tenants_with_due_measurements() returns setof uuid language sql stable
      as 'select tenant_id from storage_use where coalesce(lease_until, due_at) < now() order by coalesce(lease_until, due_at) limit 100';
    call allow_lookup('tenants_with_due_measurements()', 'storage_use', 'tenant_id, due_at, lease_until');
  `;
}
