import { SqlMigration } from '#libs/foundation';

export class Parking1799000002000 extends SqlMigration {
  protected readonly sql = `
    alter table turn add parked_since timestamptz, add parked_until timestamptz, add told_of_absence boolean not null default false,
      add is_unmetered boolean not null default false;

    -- As before, except that a turn which waits for a machine lacks no worker.
    create function open_turns_in_state(wanted text) returns setof uuid language sql stable as $$
      select id from (
        select id, tenant_id, status, lease_until, parked_until,
          bool_or(lease_until > now() or parked_until > now()) over (partition by tenant_id) as is_served
        from turn where ended_at is null
      ) open
      where wanted = case
        when status <> 'queued' then case when lease_until > now() then status else 'unattended' end
        when is_served or (select suspended from tenant where tenant.id = open.tenant_id) then 'queued'
        else 'unattended' end
    $$;
    call allow_lookup('open_turns_in_state(text)', 'turn', 'parked_until');
  `;
}
