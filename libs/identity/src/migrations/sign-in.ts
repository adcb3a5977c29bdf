import { SqlMigration } from '#libs/foundation';

export class SignIn1798500002000 extends SqlMigration {
  protected readonly sql = `
    alter table member add reads_direct_chats boolean not null default false, add merged_into uuid,
      add foreign key (tenant_id, merged_into) references member;
    create index on member (tenant_id, merged_into) where merged_into is not null;

    alter table credential drop constraint credential_kind_check,
      add check (kind in ('token', 'setup_token', 'invitation', 'sign_in', 'sign_in_link', 'link_code', 'password'));
    create unique index one_password_each on credential (tenant_id, member_id) where kind = 'password';
    create index credential_password on credential (name, member_id) where kind = 'password';
    create function tenants_with_password(address text, at_most integer) returns setof uuid language sql stable
      as $$ select tenant_id from credential where kind = 'password' and name = address order by member_id limit at_most $$;
    call allow_lookup('tenants_with_password(text, integer)', 'credential', 'kind, name, member_id');

    create table single_sign_on (
      tenant_id uuid primary key references tenant,
      issuer text not null,
      client_id text not null,
      sealed_secret bytea not null,
      domains text[] not null
    );
    call keep_to_tenant('single_sign_on', 'select, insert, update, delete');

    create table provider_identity (
      tenant_id uuid,
      issuer text,
      subject text,
      member_id uuid not null,
      primary key (tenant_id, issuer, subject),
      unique (tenant_id, issuer, member_id),
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('provider_identity', 'select, insert, update');

    -- These four belong to no tenant.
    create table installation (is_the_one boolean primary key default true check (is_the_one), allows_sign_up boolean not null);
    insert into installation (allows_sign_up) values (false);
    grant select, update on installation to workmate_app;

    create table operator (
      id uuid primary key,
      email text not null unique,
      name text not null,
      password_hash text not null,
      password_set_at timestamptz not null
    );
    -- Without an operator, it is a link that makes one.
    create table operator_credential (
      hash text primary key,
      operator_id uuid references operator on delete cascade,
      created_at timestamptz not null default now(),
      expires_at timestamptz not null
    );
    create table attempt (key text primary key, count integer not null, resets_at timestamptz not null);
    create index on attempt (resets_at);
    grant select, insert, update, delete on operator, operator_credential, attempt to workmate_app;
  `;
}
