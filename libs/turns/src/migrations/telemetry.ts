import { SqlMigration } from '#libs/foundation';

export class TurnTelemetry1798700000020 extends SqlMigration {
  protected readonly sql = `
    -- W3C traceparents. A turn has one for each trigger that joined it.
    alter table turn add trace_parents text[] not null default '{}';
    alter table chore add trace_parent text;

    -- A turn is unattended if its lease has run out, or if it is queued while no worker holds a turn of its tenant.
    create function turns_in_state(wanted text) returns setof uuid language sql stable as $$
      select id from (
        select id, tenant_id, status, lease_until, bool_or(lease_until > now()) over (partition by tenant_id) as is_served
        from turn where ended_at is null
      ) open
      where wanted = case
        when status <> 'queued' then case when lease_until > now() then status else 'unattended' end
        when is_served or (select suspended from tenant where tenant.id = open.tenant_id) then 'queued'
        else 'unattended' end
    $$;
    call allow_lookup('turns_in_state(text)', 'turn', 'id, status');
    call allow_lookup('turns_in_state(text)', 'tenant', 'suspended');
  `;
}
