import { SqlMigration } from '#libs/foundation';

export class Invoices1798600004000 extends SqlMigration {
  protected readonly sql = `
    -- It belongs to no tenant. A counter and not a sequence, so that the numbers have no gaps.
    create table invoicing (
      is_the_one boolean primary key default true check (is_the_one),
      last_number integer not null,
      seller text not null
    );
    insert into invoicing (last_number, seller) values (0, '');
    grant select, update on invoicing to workmate_app;

    alter table account add bill_to text not null default '';

    -- It refers to nothing, since it outlives its tenant.
    create table invoice (
      tenant_id uuid,
      id uuid,
      number integer not null unique,
      month text not null,
      currency text not null,
      time_zone text not null,
      company text not null,
      bill_to text not null,
      seller text not null,
      lines jsonb not null,
      total text not null,
      operator_cost numeric(38) not null,
      issued_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, month)
    );
    create index on invoice (month);
    create index on invoice (id);
    call keep_to_tenant('invoice', 'select, insert');

    create table credit (
      tenant_id uuid references tenant,
      id uuid,
      amount numeric(38) not null check (amount > 0),
      reason text not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id)
    );
    call keep_to_tenant('credit', 'select, insert');

    create function tenants_with_month_to_close() returns setof uuid language sql stable
      as 'select tenant_id from account where check_at <= now()';
    call allow_lookup('tenants_with_month_to_close()', 'account', 'tenant_id, check_at');

    create function tenant_of_invoice(wanted uuid) returns setof uuid language sql stable
      as 'select tenant_id from invoice where id = wanted';
    call allow_lookup('tenant_of_invoice(uuid)', 'invoice', 'tenant_id, id');

    create function tenants_billed_in(wanted text) returns setof uuid language sql stable
      as 'select tenant_id from invoice where month = wanted union select tenant_id from account where open_month <= wanted';
    call allow_lookup('tenants_billed_in(text)', 'invoice', 'month');
    grant select (open_month) on account to workmate_lookup;
  `;
}
