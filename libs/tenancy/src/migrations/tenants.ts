import { SqlMigration } from '#libs/foundation';

export class Tenants1798200001000 extends SqlMigration {
  protected readonly sql = `
    grant usage on schema public to workmate_app, workmate_lookup;

    -- A reused connection holds '' rather than null.
    create function current_tenant() returns uuid language sql stable
      return nullif(current_setting('app.tenant_id', true), '')::uuid;

    -- Every table with a tenant_id is passed through this, with what the apps may do to it.
    create procedure keep_to_tenant(target regclass, privileges text) language plpgsql as $$
    begin
      execute format('alter table %s alter tenant_id set default current_tenant(), alter tenant_id set not null,
        enable row level security, force row level security', target);
      execute format('create policy tenant on %s using (tenant_id = current_tenant())', target);
      execute format('grant %s on %s to workmate_app', privileges, target);
    end $$;

    -- Lets one function read one table across tenants, for what must be found before a tenant is known.
    create procedure allow_lookup(lookup regprocedure, target regclass, columns text) language plpgsql as $$
    begin
      if not exists (select from pg_policy where polrelid = target and polname = 'lookup') then
        execute format('create policy lookup on %s for select to workmate_lookup using (true)', target);
      end if;
      execute format('grant select (%s) on %s to workmate_lookup', columns, target);
      execute format('alter function %s security definer set search_path = public, pg_temp', lookup);
      execute format('revoke all on function %s from public', lookup);
      execute format('grant execute on function %s to workmate_app', lookup);
      grant create on schema public to workmate_lookup;
      execute format('alter function %s owner to workmate_lookup', lookup);
      revoke create on schema public from workmate_lookup;
    end $$;

    create table tenant (
      id uuid primary key,
      slug text not null unique,
      name text not null,
      sealed_key bytea not null,
      concurrent_turns integer check (concurrent_turns > 0),
      created_at timestamptz not null default now()
    );
    alter table tenant enable row level security, force row level security;
    create policy tenant on tenant using (id = current_tenant());
    grant select, insert, update on tenant to workmate_app;

    create function tenant_ids(after uuid, at_most integer) returns setof uuid language sql stable
      as 'select id from tenant where after is null or id > after order by id limit at_most';
    call allow_lookup('tenant_ids(uuid, integer)', 'tenant', 'id');
  `;
}
