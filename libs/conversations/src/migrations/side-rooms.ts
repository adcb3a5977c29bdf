import { SqlMigration } from '#libs/foundation';

export class SideRooms1798900003000 extends SqlMigration {
  protected readonly sql = `
    alter table conversation add home_id uuid, add foreign key (tenant_id, home_id) references conversation;
    create index on conversation (tenant_id, home_id) where home_id is not null;
  `;
}
