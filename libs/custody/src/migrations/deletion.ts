import { SqlMigration } from '#libs/foundation';

export class Deletion1798600203000 extends SqlMigration {
  protected readonly sql = `
    -- An owner's wish, which can be taken back until it is due.
    create table deletion_request (
      tenant_id uuid primary key references tenant,
      member_id uuid not null,
      due_at timestamptz not null,
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('deletion_request', 'select, insert, delete');

    create function tenants_with_due_deletion() returns setof uuid language sql stable
      as 'select tenant_id from deletion_request where due_at < now()';
    call allow_lookup('tenants_with_due_deletion()', 'deletion_request', 'tenant_id, due_at');

    -- A deletion that has begun, under its tenant's id. It belongs to the operator, and the apps cannot take it back.
    create table deletion (
      id uuid primary key,
      slug text not null,
      requested_by text not null check (requested_by in ('owner', 'operator')),
      stage text not null default 'stopping' check (stage in ('stopping', 'removing', 'checking', 'done')),
      started_at timestamptz not null default now(),
      finished_at timestamptz
    );
    create index deletion_unfinished on deletion (id) where stage <> 'done';
    grant select, insert (id, slug, requested_by), update (stage, finished_at) on deletion to workmate_app;

    -- Deletes a part of the current tenant's rows, and returns its id while there may be more. It runs as the tables' owner,
    -- so it takes no argument: the apps can have a whole tenant deleted, and never a row of their choice.
    create function purge_tenant() returns setof uuid language plpgsql security definer set search_path = public, pg_temp as $$
    declare
      doomed uuid = current_tenant();
      remaining regclass[] = '{}';
      target regclass;
      has_rows boolean;
    begin
      if not exists (select from deletion where id = doomed) then
        raise insufficient_privilege using message = 'permission denied: the tenant is not being deleted';
      end if;
      perform pg_advisory_xact_lock(hashtextextended('purge of ' || doomed, 0));

      for target in
        select c.oid from pg_class c join pg_attribute on attrelid = c.oid and attname = 'tenant_id'
        where relnamespace = 'public'::regnamespace and relkind = 'r' and relname <> 'invoice'
      loop
        execute format('select exists (select from %s where tenant_id = $1)', target) into has_rows using doomed;
        if has_rows then remaining = remaining || target; end if;
      end loop;

      -- One that nothing refers to any more. The audit trail stays for as long as the tenant does.
      select oid into target from pg_class c
      where oid = any(remaining) and relname not in ('trail', 'trail_link')
        and not exists (select from pg_constraint where confrelid = c.oid and conrelid <> c.oid and conrelid = any(remaining))
      order by relname limit 1;

      if target is null then
        -- Tables that refer to each other can only go in one statement.
        execute (select concat('with ' || string_agg(format('gone_%s as (delete from %s where tenant_id = $1)', each::oid, each), ', '),
          ' delete from tenant where id = $1') from unnest(remaining) as each) using doomed;
        return;
      elsif exists (select from pg_constraint where confrelid = target and conrelid = target) then
        execute format('delete from %s where tenant_id = $1', target) using doomed;
      else
        execute format('delete from %1$s where ctid = any(array(select ctid from %1$s where tenant_id = $1 limit 10000))', target)
          using doomed;
      end if;
      return next doomed;
    end $$;
    revoke all on function purge_tenant() from public;
    grant execute on function purge_tenant() to workmate_app;
  `;
}
