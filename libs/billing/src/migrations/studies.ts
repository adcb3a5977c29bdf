import { SqlMigration } from '#libs/foundation';

export class StudyCharges1798800002000 extends SqlMigration {
  protected readonly sql = `
    -- What a replay or a reflection costs is its bot's, and no turn's.
    alter table usage_entry drop constraint usage_entry_check,
      add check (purpose = 'trial' or (bot_id is not null and (turn_id is not null or purpose in ('replay', 'reflection'))));
    create index on usage_entry (tenant_id, bot_id, day) where purpose = 'reflection';
  `;
}
