import { SqlMigration } from '#libs/foundation';

export class Budgets1798600003000 extends SqlMigration {
  protected readonly sql = `
    -- A day is the tenant's own. Earlier rows keep the day in UTC, by which they were counted.
    alter table reservation add day date not null default (now() at time zone 'UTC')::date, add held_until timestamptz;
    alter table reservation alter day drop default;
    grant update (held_until) on reservation to workmate_app;

    alter table usage_entry add day date, add sandbox_ms bigint check (sandbox_ms >= 0), add invoice_month text,
      add operator_cost numeric(38), drop constraint usage_entry_check,
      add check (purpose = 'trial' or num_nulls(bot_id, turn_id) = 0);
    alter table usage_entry alter day type date using (at at time zone 'UTC')::date, alter day set not null;
    create index on usage_entry (tenant_id, day);
    create index on usage_entry (tenant_id, invoice_month) where invoice_month is not null;

    -- The ledger's sums, so that a call need not add up its month. The subject is the tenant, a bot or a member.
    create table spending (
      tenant_id uuid references tenant,
      month text,
      subject_id uuid,
      amount numeric(38) not null,
      primary key (tenant_id, month, subject_id)
    );
    alter table usage_entry no force row level security;
    alter table reservation no force row level security;
    insert into spending select tenant_id, to_char(day, 'YYYY-MM'), subject_id, sum(cost)
      from usage_entry, unnest(array[tenant_id, bot_id, member_id]) as subject_id where subject_id is not null group by 1, 2, 3;
    update reservation set held_until = now();
    alter table usage_entry force row level security;
    alter table reservation force row level security;
    call keep_to_tenant('spending', 'select, insert, update');

    create table budget (
      tenant_id uuid references tenant,
      subject_id uuid,
      monthly numeric(38),
      per_turn numeric(38),
      per_member numeric(38),
      primary key (tenant_id, subject_id)
    );
    call keep_to_tenant('budget', 'select, insert, update');

    create table budget_warning (
      tenant_id uuid references tenant,
      month text,
      subject_id uuid,
      budget numeric(38),
      level text check (level in ('near', 'reached')),
      scope text not null,
      is_sent boolean not null default false,
      primary key (tenant_id, month, subject_id, budget, level)
    );
    create index on budget_warning (tenant_id) where not is_sent;
    call keep_to_tenant('budget_warning', 'select, insert, update');

    create function tenants_with_unsent_warnings() returns setof uuid language sql stable
      as 'select distinct tenant_id from budget_warning where not is_sent';
    call allow_lookup('tenants_with_unsent_warnings()', 'budget_warning', 'tenant_id, is_sent');

    create function tenants_with_lapsed_reservations() returns setof uuid language sql stable
      as 'select distinct tenant_id from reservation where held_until < now()';
    call allow_lookup('tenants_with_lapsed_reservations()', 'reservation', 'tenant_id, held_until');
  `;
}
