import { SqlMigration } from '#libs/foundation';

export class Trials1798500005000 extends SqlMigration {
  protected readonly sql = `
    -- The test of a provider has no bot or turn, and may come before the provider is saved.
    alter table reservation alter turn_id drop not null;
    alter table usage_entry alter bot_id drop not null, alter turn_id drop not null, alter provider_id drop not null,
      add check (purpose = 'trial' or num_nulls(bot_id, turn_id, provider_id) = 0);
    create index on usage_entry (tenant_id, turn_id);
  `;
}
