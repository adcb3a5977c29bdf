import { SqlMigration } from '#libs/foundation';

export class Ledger1798400004000 extends SqlMigration {
  protected readonly sql = `
    -- Its row is also the lock that every change to the tenant's memory takes.
    create table ledger (
      tenant_id uuid primary key references tenant,
      settings jsonb not null default '{}',
      last_number integer not null default 0
    );
    call keep_to_tenant('ledger', 'select, insert, update');

    create table entry (
      tenant_id uuid references tenant,
      id uuid,
      number integer not null,
      scope text not null check (scope in ('team', 'bot', 'room', 'person')),
      -- The bot's id, the room's id or the person's author key. Empty for the team.
      owner text not null,
      version integer not null,
      text text not null,
      sources jsonb not null,
      is_pinned boolean not null,
      is_live boolean not null,
      primary key (tenant_id, id),
      unique (tenant_id, number)
    );
    create index on entry (tenant_id, owner, is_live);
    call keep_to_tenant('entry', 'select, insert, update, delete');

    -- An entry as each change left it.
    create table entry_change (
      tenant_id uuid,
      entry_id uuid,
      version integer,
      text text not null,
      sources jsonb not null,
      is_pinned boolean not null,
      is_live boolean not null,
      action text not null check (action in ('add', 'edit', 'drop', 'pin', 'revert')),
      reason text not null,
      made_by text not null check (made_by in ('review', 'agent', 'hand', 'recall')),
      member_id uuid,
      turn_id uuid,
      at timestamptz not null default now(),
      primary key (tenant_id, entry_id, version),
      foreign key (tenant_id, entry_id) references entry on delete cascade,
      foreign key (tenant_id, member_id) references member,
      foreign key (tenant_id, turn_id) references turn
    );
    create index on entry_change (tenant_id, turn_id) where turn_id is not null;
    call keep_to_tenant('entry_change', 'select, insert');
  `;
}
