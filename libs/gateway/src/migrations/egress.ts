import { SqlMigration } from '#libs/foundation';

export class Egress1798600101000 extends SqlMigration {
  protected readonly sql = `
    create table host_rules (
      tenant_id uuid,
      bot_id uuid,
      hosts text[] not null,
      presets text[] not null,
      others text not null check (others in ('ask', 'deny')),
      primary key (tenant_id, bot_id),
      foreign key (tenant_id, bot_id) references bot
    );
    call keep_to_tenant('host_rules', 'select, insert, update');

    create table connection (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      turn_id uuid not null,
      host text not null,
      port integer not null,
      integration text,
      outcome text not null check (outcome in ('allowed', 'refused', 'failed')),
      reason text not null,
      sent bigint not null default 0,
      received bigint not null default 0,
      started_at timestamptz not null default now(),
      ended_at timestamptz,
      primary key (tenant_id, id),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, turn_id) references turn on delete cascade
    );
    create index on connection (tenant_id, bot_id, id);
    create index on connection (tenant_id, turn_id);
    create index on connection (tenant_id, started_at);
    call keep_to_tenant('connection', 'select, insert, update, delete');
  `;
}
