import { SqlMigration } from '#libs/foundation';

export class Studies1798800004000 extends SqlMigration {
  protected readonly sql = `
    -- A replay or a reflection that is still to end, under that one's id.
    create table study (
      tenant_id uuid references tenant,
      id uuid,
      kind text not null check (kind in ('replay', 'reflection')),
      lease_until timestamptz,
      attempts integer not null default 0,
      sandbox_time jsonb,
      primary key (tenant_id, id)
    );
    call keep_to_tenant('study', 'select, insert, update, delete');

    create table bot_check (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      turn_id uuid not null,
      name text not null,
      expectations jsonb not null,
      created_by uuid not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, bot_id, name),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, created_by) references member
    );
    call keep_to_tenant('bot_check', 'select, insert, delete');

    -- It holds nobody's words. Its report is a payload of the turn's log, and is erased with that.
    create table replay (
      tenant_id uuid,
      id uuid,
      turn_id uuid not null,
      requested_by uuid not null,
      is_exact boolean not null,
      revision integer,
      check_id uuid,
      status text not null default 'queued' check (status in ('queued', 'running', 'done', 'failed')),
      verdict jsonb not null default '{}',
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, requested_by) references member
    );
    create index on replay (tenant_id, turn_id);
    create index on replay (tenant_id, check_id, id) where check_id is not null;
    call keep_to_tenant('replay', 'select, insert, update');

    create table shared_turn (
      tenant_id uuid,
      turn_id uuid,
      primary key (tenant_id, turn_id),
      foreign key (tenant_id, turn_id) references turn
    );
    call keep_to_tenant('shared_turn', 'select, insert, delete');

    create table reflection_rule (
      tenant_id uuid primary key references tenant,
      reads_groups_since timestamptz,
      goes_live boolean not null
    );
    call keep_to_tenant('reflection_rule', 'select, insert, update');

    create table reflection_plan (
      tenant_id uuid,
      bot_id uuid,
      monthly text not null,
      every_days integer,
      due_at timestamptz,
      set_by uuid not null,
      primary key (tenant_id, bot_id),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, set_by) references member
    );
    call keep_to_tenant('reflection_plan', 'select, insert, update, delete');

    create table reflection (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      requested_by uuid not null,
      status text not null default 'queued' check (status in ('queued', 'running', 'done', 'failed')),
      turn_ids uuid[] not null default '{}',
      error jsonb,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, requested_by) references member
    );
    create unique index one_reflection_at_a_time on reflection (tenant_id, bot_id) where status in ('queued', 'running');
    call keep_to_tenant('reflection', 'select, insert, update');

    create table proposal (
      tenant_id uuid,
      id uuid,
      reflection_id uuid not null,
      bot_id uuid not null,
      revision integer not null,
      title text not null,
      why text not null,
      turn_ids uuid[] not null,
      edit jsonb not null,
      fingerprint text not null,
      candidate jsonb,
      status text not null check (status in ('refused', 'rejected', 'undecided', 'proposed', 'live', 'declined')),
      reason text,
      evidence jsonb not null,
      decided_by uuid,
      live_revision integer,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, reflection_id) references reflection,
      foreign key (tenant_id, bot_id, revision) references bot_revision,
      foreign key (tenant_id, decided_by) references member
    );
    create index on proposal (tenant_id, bot_id, id);
    call keep_to_tenant('proposal', 'select, insert, update');

    create function tenants_with_due_studies() returns setof uuid language sql stable
      as 'select distinct tenant_id from study where coalesce(lease_until < now(), true)';
    call allow_lookup('tenants_with_due_studies()', 'study', 'tenant_id, lease_until');

    create function tenants_with_due_reflections() returns setof uuid language sql stable
      as 'select distinct tenant_id from reflection_plan where due_at < now()';
    call allow_lookup('tenants_with_due_reflections()', 'reflection_plan', 'tenant_id, due_at');
  `;
}
