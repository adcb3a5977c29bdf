import { SqlMigration } from '#libs/foundation';

export class Conversations1798200006000 extends SqlMigration {
  protected readonly sql = `
    create table conversation (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      kind text not null check (kind in ('direct', 'group')),
      room text not null,
      member_id uuid,
      -- Unique across tenants, because Linux counts a uid's processes across the whole host.
      uid integer generated always as identity (start with 2000000),
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, bot_id, room),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('conversation', 'select, insert, update');
    alter table hold add foreign key (tenant_id, conversation_id) references conversation;

    create table message (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      position bigint generated always as identity,
      kind text not null check (kind in ('trigger', 'observe', 'reply', 'notice')),
      sender_key text,
      member_id uuid,
      author_key text not null,
      author_name text not null,
      text text not null,
      turn_id uuid,
      sent_at timestamptz not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, conversation_id, sender_key),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, member_id) references member
    );
    create index on message (tenant_id, conversation_id, position);
    create index on message (tenant_id, turn_id);
    create index message_unread on message (tenant_id, conversation_id) where turn_id is null;
    create unique index one_outcome_per_turn on message (tenant_id, turn_id) where kind in ('reply', 'notice');
    call keep_to_tenant('message', 'select, insert, update');
  `;
}
