import { SqlMigration } from '#libs/foundation';

export class Search1798400005000 extends SqlMigration {
  protected readonly sql = `
    alter table message add is_indexed boolean not null default false;
    create index message_unindexed on message (tenant_id, conversation_id, created_at) where not is_indexed;

    -- A room and its threads have one index. Its messages are numbered, and 2,048 of them are a page.
    create table search_document (
      tenant_id uuid,
      message_id uuid,
      room_id uuid not null,
      number integer not null,
      terms text[] not null,
      primary key (tenant_id, message_id),
      unique (tenant_id, room_id, number),
      foreign key (tenant_id, message_id) references message on delete cascade
    );
    call keep_to_tenant('search_document', 'select, insert, delete');

    -- Four bytes for each message, which are 0 once it is gone.
    create table search_page (
      tenant_id uuid,
      room_id uuid,
      page integer,
      messages bytea not null,
      primary key (tenant_id, room_id, page)
    );
    call keep_to_tenant('search_page', 'select, insert, update, delete');

    -- A place on the page for each time that the term stands there. A B-tree, as row-level security rules out GIN.
    create table posting (
      tenant_id uuid,
      room_id uuid,
      term text collate "C",
      page integer,
      places smallint[] not null,
      primary key (tenant_id, room_id, term, page)
    );
    call keep_to_tenant('posting', 'select, insert, update, delete');

    -- However a message goes, its words go with it.
    create function unindex() returns trigger language plpgsql set enable_seqscan = off as $$
    declare
      its_page integer = old.number / 2048;
      its_place smallint = old.number % 2048;
    begin
      perform pg_advisory_xact_lock(hashtextextended('index of ' || old.room_id, 0));
      update posting set places = array_remove(places, its_place)
        where tenant_id = old.tenant_id and room_id = old.room_id and term = any(old.terms) and page = its_page;
      delete from posting
        where tenant_id = old.tenant_id and room_id = old.room_id and term = any(old.terms) and page = its_page and places = '{}';
      update search_page set messages = overlay(messages placing int4send(0) from 4 * its_place + 1)
        where tenant_id = old.tenant_id and room_id = old.room_id and page = its_page;
      delete from search_page
        where tenant_id = old.tenant_id and room_id = old.room_id and page = its_page and btrim(messages, int4send(0)) = '';
      return null;
    end $$;
    create trigger unindex after delete on search_document for each row execute function unindex();

    create function tenants_with_unindexed_talk(age interval) returns setof uuid language sql stable
      as 'select distinct tenant_id from message where not is_indexed and created_at < now() - age';
    call allow_lookup('tenants_with_unindexed_talk(interval)', 'message', 'is_indexed, created_at');
  `;
}
