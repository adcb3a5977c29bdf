import { SqlMigration } from '#libs/foundation';

export class TrailChain1798600201000 extends SqlMigration {
  protected readonly sql = `
    -- Without an actor, it is the operator's act or Workmate's own.
    alter table trail alter actor_id drop not null;
    create index on trail (tenant_id, action, at);

    -- An entry's place in its tenant's chain. The key leaves no room for a fork.
    create table trail_link (
      tenant_id uuid,
      position bigint check (position > 0),
      entry_id uuid not null,
      hash text not null,
      linked_at timestamptz not null default clock_timestamp(),
      primary key (tenant_id, position),
      unique (tenant_id, entry_id),
      foreign key (tenant_id, entry_id) references trail
    );
    create index on trail_link (linked_at);
    call keep_to_tenant('trail_link', 'select, insert');

    create function trail_time(at timestamptz) returns text language sql stable
      return to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"');

    -- chain.ts computes the same hash, so that a check rests on nothing that the database holds.
    create function link_to_trail(added trail) returns void language plpgsql as $$
    declare
      head trail_link;
      place bigint;
    begin
      perform pg_advisory_xact_lock(hashtextextended('chain of ' || added.tenant_id, 0));
      select * into head from trail_link where tenant_id = added.tenant_id order by position desc limit 1;
      place = coalesce(head.position, 0) + 1;
      insert into trail_link (tenant_id, position, entry_id, hash)
      values (added.tenant_id, place, added.id, encode(sha256(convert_to(array_to_string(array[
        head.hash, added.tenant_id::text, place::text, added.id::text, trail_time(added.at),
        added.action, added.actor_id::text, added.member_id::text, added.data::text
      ], chr(10), ''), 'UTF8')), 'hex'));
    end $$;

    do $$
    declare
      owner uuid;
      stored trail;
    begin
      for owner in select tenant_ids(null, null) loop
        perform set_config('app.tenant_id', owner::text, true);
        for stored in select * from trail where tenant_id = owner order by id loop
          perform link_to_trail(stored);
        end loop;
      end loop;
    end $$;

    -- At the commit, the chain's lock is the last that a transaction takes: it is held briefly, and cannot deadlock.
    create function link_new_entry() returns trigger language plpgsql as $$
    begin
      perform link_to_trail(new);
      return null;
    end $$;
    create constraint trigger link after insert on trail deferrable initially deferred
      for each row execute function link_new_entry();

    create function tenants_with_trail_since(age interval) returns setof uuid language sql stable
      as 'select distinct tenant_id from trail_link where linked_at > now() - age';
    call allow_lookup('tenants_with_trail_since(interval)', 'trail_link', 'tenant_id, linked_at');
  `;
}
