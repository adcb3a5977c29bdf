import { SqlMigration } from '#libs/foundation';

export class Sessions1798200007000 extends SqlMigration {
  protected readonly sql = `
    create table session (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      -- What people call it. A session that Workmate replaces by itself passes its number on.
      number integer not null,
      chosen_at timestamptz,
      agent_session_id text,
      premise text,
      has_answered boolean not null default false,
      was_stopped boolean not null default false,
      closed_because text,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation
    );
    create unique index one_open_session_per_number on session (tenant_id, conversation_id, number) where closed_because is null;
    create index on session (tenant_id, conversation_id, chosen_at);
    call keep_to_tenant('session', 'select, insert, update');
  `;
}
