import { SqlMigration } from '#libs/foundation';

export class Notes1798300004000 extends SqlMigration {
  protected readonly sql = `
    create table note (
      tenant_id uuid,
      conversation_id uuid,
      id uuid,
      text text not null,
      primary key (tenant_id, conversation_id, id),
      foreign key (tenant_id, conversation_id) references conversation
    );
    call keep_to_tenant('note', 'select, insert, delete');
  `;
}
