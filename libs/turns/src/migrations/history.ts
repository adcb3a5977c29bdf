import { SqlMigration } from '#libs/foundation';

export class History1798500007000 extends SqlMigration {
  protected readonly sql = `
    create index on turn (tenant_id, conversation_id, id);
    create index turn_failed on turn (tenant_id, ended_at) where status = 'failed';
  `;
}
