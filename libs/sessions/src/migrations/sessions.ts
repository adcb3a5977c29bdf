import { SqlMigration } from '#libs/foundation';

export class Sessions1798200007000 extends SqlMigration {
  protected readonly sql = `
    create table session (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      agent_session_id text,
      premise text,
      has_answered boolean not null default false,
      closed_because text,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation
    );
    create unique index one_current_session on session (tenant_id, conversation_id) where closed_because is null;
    call keep_to_tenant('session', 'select, insert, update');
  `;
}
