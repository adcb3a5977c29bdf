import { SqlMigration } from '#libs/foundation';

export class Bots1798200005000 extends SqlMigration {
  protected readonly sql = `
    create table bot (
      tenant_id uuid,
      id uuid,
      slug text not null,
      revision integer not null,
      open_to_all boolean not null,
      member_ids uuid[] not null,
      maintainer_ids uuid[] not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, slug),
      foreign key (tenant_id) references tenant
    );
    call keep_to_tenant('bot', 'select, insert, update');

    create table bot_revision (
      tenant_id uuid,
      bot_id uuid,
      revision integer,
      workspace_id uuid not null,
      settings jsonb not null,
      created_by uuid not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, bot_id, revision),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, workspace_id) references workspace,
      foreign key (tenant_id, created_by) references member
    );
    call keep_to_tenant('bot_revision', 'select, insert');

    alter table bot add foreign key (tenant_id, id, revision) references bot_revision deferrable initially deferred;
  `;
}
