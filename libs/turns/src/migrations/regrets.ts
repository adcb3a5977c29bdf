import { SqlMigration } from '#libs/foundation';

export class Regrets1798800003000 extends SqlMigration {
  protected readonly sql = `
    -- A turn that was just stopped, undone or given a thumb down, until its requester has been offered to share it.
    create table regret (
      tenant_id uuid,
      turn_id uuid,
      primary key (tenant_id, turn_id),
      foreign key (tenant_id, turn_id) references turn
    );
    call keep_to_tenant('regret', 'select, insert, delete');

    create function tenants_with_regrets() returns setof uuid language sql stable as 'select distinct tenant_id from regret';
    call allow_lookup('tenants_with_regrets()', 'regret', 'tenant_id');

    create index on turn (tenant_id, bot_id, created_at);
  `;
}
