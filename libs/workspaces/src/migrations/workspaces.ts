import { SqlMigration } from '#libs/foundation';

export class Workspaces1798200004000 extends SqlMigration {
  protected readonly sql = `
    create table workspace (
      tenant_id uuid references tenant,
      id uuid,
      slug text not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, slug)
    );
    call keep_to_tenant('workspace', 'select, insert');

    create table hold (
      tenant_id uuid,
      id uuid,
      workspace_id uuid not null,
      conversation_id uuid not null,
      turn_id uuid not null,
      requester_id uuid not null,
      reason text not null,
      commit text not null,
      paths jsonb not null,
      status text not null check (status in ('held', 'released', 'discarded')),
      decided_by uuid,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, workspace_id) references workspace,
      foreign key (tenant_id, requester_id) references member,
      foreign key (tenant_id, decided_by) references member
    );
    create index on hold (tenant_id, workspace_id, id) where status = 'held';
    call keep_to_tenant('hold', 'select, insert, update');
  `;
}
