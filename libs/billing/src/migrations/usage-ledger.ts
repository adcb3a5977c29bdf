import { SqlMigration } from '#libs/foundation';

export class UsageLedger1798200010000 extends SqlMigration {
  protected readonly sql = `
    -- A call that has gone to a provider and is not yet in the ledger. Amounts are in 10^-12 of a currency unit.
    create table reservation (
      tenant_id uuid,
      id uuid,
      turn_id uuid not null,
      call jsonb not null,
      amount numeric(38) not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, turn_id) references turn
    );
    create index on reservation (tenant_id, turn_id);
    call keep_to_tenant('reservation', 'select, insert, delete');

    create table usage_entry (
      tenant_id uuid,
      id uuid,
      purpose text not null,
      bot_id uuid not null,
      member_id uuid not null,
      turn_id uuid not null,
      provider_id uuid not null,
      model text not null,
      price jsonb not null,
      input_tokens bigint not null check (input_tokens >= 0),
      cache_read_tokens bigint not null check (cache_read_tokens >= 0),
      cache_write_tokens bigint not null check (cache_write_tokens >= 0),
      output_tokens bigint not null check (output_tokens >= 0),
      cost numeric(38) not null,
      estimated boolean not null,
      at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, member_id) references member,
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, provider_id) references provider
    );
    create index on usage_entry (tenant_id, at);
    call keep_to_tenant('usage_entry', 'select, insert');
  `;
}
