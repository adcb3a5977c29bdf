import { SqlMigration } from '#libs/foundation';

export class Members1798200002000 extends SqlMigration {
  protected readonly sql = `
    create table member (
      tenant_id uuid references tenant,
      id uuid,
      email text,
      name text not null,
      role text not null check (role in ('owner', 'admin', 'maintainer', 'billing', 'auditor', 'member', 'guest')),
      status text not null check (status in ('invited', 'active', 'removed')),
      created_at timestamptz not null default now(),
      primary key (tenant_id, id)
    );
    create unique index on member (tenant_id, email) where status <> 'removed';
    call keep_to_tenant('member', 'select, insert, update');

    create table credential (
      tenant_id uuid,
      id uuid,
      member_id uuid not null,
      kind text not null check (kind in ('token', 'setup_token', 'invitation')),
      name text not null,
      hash text not null unique,
      expires_at timestamptz,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, member_id) references member
    );
    create index on credential (tenant_id, member_id);
    call keep_to_tenant('credential', 'select, insert, delete');

    create function tenant_of_credential(wanted text) returns setof uuid language sql stable
      as 'select tenant_id from credential where hash = wanted';
    call allow_lookup('tenant_of_credential(text)', 'credential', 'tenant_id, hash');
  `;
}
