import { SqlMigration } from '#libs/foundation';

export class Connectors1799000001000 extends SqlMigration {
  protected readonly sql = `
    create table connector (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      owner_id uuid not null,
      -- As bytes, which no export holds.
      code_hash bytea not null unique,
      code_expires_at timestamptz not null,
      secret_hash bytea unique,
      description jsonb,
      is_shared boolean not null default false,
      -- The socket that it has now, and the replica of the API that holds it.
      socket_id uuid,
      relay_address text,
      seen_at timestamptz,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, owner_id) references member
    );
    create index on connector (tenant_id, bot_id);
    call keep_to_tenant('connector', 'select, insert, update, delete');

    create function tenant_of_connector(wanted bytea) returns setof uuid language sql stable
      as 'select tenant_id from connector where code_hash = wanted or secret_hash = wanted';
    call allow_lookup('tenant_of_connector(bytea)', 'connector', 'tenant_id, code_hash, secret_hash');
  `;
}
