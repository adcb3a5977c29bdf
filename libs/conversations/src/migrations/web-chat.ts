import { SqlMigration } from '#libs/foundation';

export class WebChat1798500004000 extends SqlMigration {
  protected readonly sql = `
    alter table conversation add holds_work boolean not null default false;
    create index on conversation (tenant_id, member_id) where member_id is not null;
    create index on conversation (tenant_id, channel_id) where channel_id is not null;
    create index delivery_given_up on delivery (tenant_id, id) where status in ('failed', 'refused');
  `;
}
