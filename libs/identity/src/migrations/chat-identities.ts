import { SqlMigration } from '#libs/foundation';

export class ChatIdentities1798200011000 extends SqlMigration {
  protected readonly sql = `
    -- One row for each id that a platform has for a person. An outsider has no member until a room lets them in.
    create table chat_identity (
      tenant_id uuid references tenant,
      key text,
      member_id uuid,
      is_outsider boolean not null,
      ask_again_at timestamptz not null,
      left_at timestamptz,
      primary key (tenant_id, key),
      foreign key (tenant_id, member_id) references member
    );
    create index on chat_identity (tenant_id, member_id);
    call keep_to_tenant('chat_identity', 'select, insert, update');
  `;
}
