import { SqlMigration } from '#libs/foundation';

export class Knowledge1799100004000 extends SqlMigration {
  protected readonly sql = `
    -- Its id is its workspace's, and "tree" is the state of knowledge/ that has been read whole.
    create table knowledge_index (
      tenant_id uuid,
      id uuid,
      tree text,
      due_at timestamptz,
      leased_until timestamptz,
      primary key (tenant_id, id),
      foreign key (tenant_id, id) references workspace
    );
    create index on knowledge_index (due_at);
    call keep_to_tenant('knowledge_index', 'select, insert, update');

    create table knowledge_file (
      tenant_id uuid,
      id uuid,
      workspace_id uuid not null,
      path text collate "C" not null,
      blob text not null,
      text_bytes integer not null,
      problem text,
      primary key (tenant_id, id),
      unique (tenant_id, workspace_id, path),
      foreign key (tenant_id, workspace_id) references workspace
    );
    call keep_to_tenant('knowledge_file', 'select, insert, delete');

    -- A search reads all of a workspace's terms, so they are not compressed.
    create table knowledge_passage (
      tenant_id uuid,
      file_id uuid,
      number integer,
      place text not null,
      terms text collate "C" not null,
      text text not null,
      primary key (tenant_id, file_id, number),
      foreign key (tenant_id, file_id) references knowledge_file on delete cascade
    ) with (toast_tuple_target = 8160);
    call keep_to_tenant('knowledge_passage', 'select, insert, delete');

    create table knowledge_source (
      tenant_id uuid,
      id uuid,
      workspace_id uuid not null,
      bot_id uuid not null,
      url text not null,
      title text not null,
      folder text not null,
      is_removed boolean not null default false,
      problem text,
      synced_at timestamptz,
      due_at timestamptz default now(),
      leased_until timestamptz,
      primary key (tenant_id, id),
      unique (tenant_id, workspace_id, folder),
      foreign key (tenant_id, workspace_id) references workspace,
      foreign key (tenant_id, bot_id) references bot
    );
    create index on knowledge_source (due_at);
    call keep_to_tenant('knowledge_source', 'select, insert, update, delete');

    -- A path that a source has written or may have, and so may remove. "version" is set once main has that one.
    create table knowledge_copy (
      tenant_id uuid,
      source_id uuid,
      path text collate "C",
      url text not null,
      version text,
      problem text,
      primary key (tenant_id, source_id, path),
      foreign key (tenant_id, source_id) references knowledge_source on delete cascade
    );
    call keep_to_tenant('knowledge_copy', 'select, insert, update, delete');

    create function tenants_with_unread_knowledge() returns setof uuid language sql stable
      as 'select distinct tenant_id from knowledge_index where due_at <= now() and coalesce(leased_until < now(), true)';
    call allow_lookup('tenants_with_unread_knowledge()', 'knowledge_index', 'tenant_id, due_at, leased_until');

    create function tenants_with_due_sources() returns setof uuid language sql stable
      as 'select distinct tenant_id from knowledge_source where due_at <= now() and coalesce(leased_until < now(), true)';
    call allow_lookup('tenants_with_due_sources()', 'knowledge_source', 'tenant_id, due_at, leased_until');
  `;
}
