import { SqlMigration } from '#libs/foundation';

export class Chores1798400007000 extends SqlMigration {
  protected readonly sql = `
    -- Work that follows from a conversation's turns, and is off their way. It is deleted when it is done.
    create table chore (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      kind text not null check (kind in ('erasure', 'renewal', 'review')),
      turn_id uuid,
      details jsonb not null default '{}',
      -- Once it is due, the conversation's next turn waits for it.
      holds_turns boolean not null,
      due_at timestamptz not null,
      lease_until timestamptz,
      attempts integer not null default 0,
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, turn_id) references turn
    );
    create index on chore (tenant_id, conversation_id);
    create index on chore (due_at);
    call keep_to_tenant('chore', 'select, insert, update, delete');

    create function tenants_with_due_chores() returns setof uuid language sql stable
      as 'select distinct tenant_id from chore where due_at < now() and coalesce(lease_until, due_at) < now()';
    call allow_lookup('tenants_with_due_chores()', 'chore', 'tenant_id, due_at, lease_until');

    -- That something was erased, and by whom. Nothing of what it was.
    create table erasure (
      tenant_id uuid,
      id uuid,
      member_id uuid not null,
      conversations integer not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('erasure', 'select, insert');

    create index on turn (tenant_id, session_id, position);
  `;
}
