import { SqlMigration } from '#libs/foundation';

export class Trail1798500003000 extends SqlMigration {
  protected readonly sql = `
    create table trail (
      tenant_id uuid,
      id uuid,
      action text not null,
      actor_id uuid not null,
      member_id uuid,
      data jsonb not null,
      at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, actor_id) references member,
      foreign key (tenant_id, member_id) references member
    );
    create index on trail (tenant_id, member_id, id);
    create index on trail (tenant_id, actor_id, at);
    call keep_to_tenant('trail', 'select, insert');
  `;
}
