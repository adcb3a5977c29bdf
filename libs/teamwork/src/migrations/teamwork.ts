import { SqlMigration } from '#libs/foundation';

export class Teamwork1798900005000 extends SqlMigration {
  protected readonly sql = `
    create table team_limit (tenant_id uuid primary key references tenant, limits jsonb not null);
    call keep_to_tenant('team_limit', 'select, insert, update');

    -- All the turns that follow from one message, run or check-in.
    create table chain (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      requester_id uuid not null,
      is_stopped boolean not null default false,
      -- The first limit that it has run into.
      reached text,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, requester_id) references member
    );
    create index on chain (tenant_id, created_at);
    call keep_to_tenant('chain', 'select, insert, update');

    create table chain_step (
      tenant_id uuid,
      turn_id uuid,
      chain_id uuid not null,
      parent_id uuid,
      -- The delegation that the turn works on, which may be itself.
      task_id uuid,
      hops integer not null,
      rounds integer not null,
      waiting_bots uuid[] not null,
      -- Set for a delegation, so that asking again makes no second one.
      fingerprint text,
      is_answered boolean not null default false,
      primary key (tenant_id, turn_id),
      unique (tenant_id, parent_id, fingerprint),
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, chain_id) references chain
    );
    create index on chain_step (tenant_id, chain_id);
    call keep_to_tenant('chain_step', 'select, insert, update');

    -- A turn has ended, and what follows from it is still to be done.
    create table follow_up (
      tenant_id uuid,
      turn_id uuid,
      short_of text,
      primary key (tenant_id, turn_id),
      foreign key (tenant_id, turn_id) references turn
    );
    call keep_to_tenant('follow_up', 'select, insert, update, delete');

    create table bot_group (
      tenant_id uuid references tenant,
      id uuid,
      name text not null,
      bot_ids uuid[] not null,
      created_by uuid not null,
      primary key (tenant_id, id),
      foreign key (tenant_id, created_by) references member
    );
    call keep_to_tenant('bot_group', 'select, insert, update, delete');

    create table schedule (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      member_id uuid not null,
      language text not null,
      task text not null,
      timing jsonb not null,
      status text not null check (status in ('active', 'paused', 'done')),
      due_at timestamptz check ((due_at is null) = (status <> 'active')),
      failures integer not null default 0,
      last_turn_id uuid,
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, member_id) references member,
      foreign key (tenant_id, last_turn_id) references turn
    );
    create index on schedule (due_at) where due_at is not null;
    create index on schedule (tenant_id, last_turn_id);
    create index on schedule (tenant_id, conversation_id);
    call keep_to_tenant('schedule', 'select, insert, update, delete');

    create table hook (
      tenant_id uuid,
      id uuid unique,
      conversation_id uuid not null,
      member_id uuid not null,
      language text not null,
      name text not null,
      task text not null,
      secret_hash text not null,
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('hook', 'select, insert, update, delete');

    create table goal (
      tenant_id uuid,
      id uuid,
      number integer not null,
      conversation_id uuid not null,
      member_id uuid not null,
      language text not null,
      charter jsonb not null,
      status text not null check (status in ('active', 'asking', 'out_of_budget', 'paused', 'closed')),
      due_at timestamptz check ((due_at is null) = (status <> 'active')),
      -- When the entries that are not told yet may be posted.
      tell_at timestamptz,
      idle_check_ins integer not null default 0,
      last_turn_id uuid,
      primary key (tenant_id, id),
      unique (tenant_id, number),
      unique (tenant_id, conversation_id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, member_id) references member,
      foreign key (tenant_id, last_turn_id) references turn
    );
    create index on goal (due_at) where due_at is not null;
    create index on goal (tell_at) where tell_at is not null;
    call keep_to_tenant('goal', 'select, insert, update');

    create table goal_entry (
      tenant_id uuid,
      id uuid,
      goal_id uuid not null,
      kind text not null check (kind in ('progress', 'question', 'answer', 'stalled', 'out_of_budget', 'paused', 'closed')),
      text text not null,
      figure text,
      turn_id uuid,
      is_told boolean not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, goal_id) references goal,
      foreign key (tenant_id, turn_id) references turn
    );
    create index on goal_entry (tenant_id, goal_id, id);
    call keep_to_tenant('goal_entry', 'select, insert, update');

    create function tenant_of_hook(wanted uuid) returns setof uuid language sql stable
      as 'select tenant_id from hook where id = wanted';
    call allow_lookup('tenant_of_hook(uuid)', 'hook', 'tenant_id, id');

    create function tenants_with_due_teamwork() returns setof uuid language sql stable as $$
      select tenant_id from follow_up union select tenant_id from schedule where due_at < now()
      union select tenant_id from goal where due_at < now() or tell_at < now()
    $$;
    call allow_lookup('tenants_with_due_teamwork()', 'follow_up', 'tenant_id');
    call allow_lookup('tenants_with_due_teamwork()', 'schedule', 'tenant_id, due_at');
    call allow_lookup('tenants_with_due_teamwork()', 'goal', 'tenant_id, due_at, tell_at');
  `;
}
