import { SqlMigration } from '#libs/foundation';

export class PrivateWork1798300003000 extends SqlMigration {
  protected readonly sql = `
    alter table hold add is_private boolean not null default false;
    create unique index one_draft_at_a_time on hold (tenant_id, conversation_id, workspace_id)
      where reason = 'private' and status = 'held';
  `;
}
