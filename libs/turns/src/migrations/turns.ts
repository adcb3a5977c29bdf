import { SqlMigration } from '#libs/foundation';

export class Turns1798200008000 extends SqlMigration {
  protected readonly sql = `
    create table turn (
      tenant_id uuid,
      id uuid,
      position bigint generated always as identity,
      conversation_id uuid not null,
      requester_id uuid not null,
      author_key text not null,
      request_length integer not null,
      terms jsonb not null,
      is_stopped boolean not null default false,
      bot_id uuid not null,
      revision integer not null,
      session_id uuid not null,
      base_commit text,
      status text not null default 'queued'
        check (status in ('queued', 'running', 'waiting', 'done', 'silent', 'failed', 'cancelled')),
      fence integer not null default 0,
      lease_until timestamptz,
      attempts integer not null default 0,
      has_acted boolean not null default false,
      has_continued boolean not null default false,
      ending jsonb,
      outcome jsonb,
      created_at timestamptz not null default now(),
      ended_at timestamptz,
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, requester_id) references member,
      foreign key (tenant_id, bot_id, revision) references bot_revision,
      foreign key (tenant_id, session_id) references session
    );
    create unique index one_turn_at_a_time on turn (tenant_id, conversation_id) where status in ('running', 'waiting');
    create index turn_open on turn (tenant_id, position) where ended_at is null;
    create index on turn (tenant_id, conversation_id, fence);
    call keep_to_tenant('turn', 'select, insert, update');
    alter table message add foreign key (tenant_id, turn_id) references turn;
    alter table attachment add foreign key (tenant_id, turn_id) references turn;
    alter table delivery add foreign key (tenant_id, turn_id) references turn;
    alter table hold add foreign key (tenant_id, turn_id) references turn;

    create function tenants_with_due_turns() returns setof uuid language sql stable as $$
      select distinct tenant_id from turn
      where ended_at is null and coalesce(lease_until, created_at + interval '1 second') < now()
    $$;
    call allow_lookup('tenants_with_due_turns()', 'turn', 'tenant_id, ended_at, lease_until, created_at');
  `;
}
