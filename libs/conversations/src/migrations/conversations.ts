import { SqlMigration } from '#libs/foundation';

export class Conversations1798200006000 extends SqlMigration {
  protected readonly sql = `
    -- An API process that holds channels. Its one lease stands for all of them.
    create table replica (id uuid primary key, alive_until timestamptz not null);
    grant select, insert, update, delete on replica to workmate_app;
    grant select on replica to workmate_lookup;

    create table channel (
      tenant_id uuid,
      id uuid unique,
      bot_id uuid not null,
      platform text not null,
      transport text not null check (transport in ('webhook', 'socket')),
      sealed_credentials bytea not null,
      app jsonb not null,
      app_key text not null,
      settings jsonb not null,
      problems jsonb not null,
      check_due_at timestamptz not null,
      holder uuid,
      is_connected boolean not null default false,
      connection_problem jsonb,
      listens_since timestamptz not null default now(),
      gap_since timestamptz,
      gap_noticed_at timestamptz,
      removed_at timestamptz,
      primary key (tenant_id, id),
      foreign key (tenant_id, bot_id) references bot
    );
    create unique index one_bot_per_app on channel (app_key) where removed_at is null;
    call keep_to_tenant('channel', 'select, insert, update');

    create function tenant_of_channel(wanted uuid) returns setof uuid language sql stable
      as 'select tenant_id from channel where id = wanted and removed_at is null';
    call allow_lookup('tenant_of_channel(uuid)', 'channel', 'tenant_id, id, removed_at');
    create function channels_without_holder() returns setof uuid language sql stable as $$
      select id from channel where removed_at is null
        and not exists (select from replica where replica.id = holder and alive_until > now())
    $$;
    call allow_lookup('channels_without_holder()', 'channel', 'holder');
    create function channels_held_by(replica_id uuid, only_due boolean) returns setof uuid language sql stable as $$
      select id from channel where holder = replica_id and (not only_due or gap_since is not null or check_due_at < now())
    $$;
    call allow_lookup('channels_held_by(uuid, boolean)', 'channel', 'gap_since, check_due_at');

    -- What a channel has taken in, whatever became of it. A foreign key would lock the channel's row for every message.
    create table seen_event (
      tenant_id uuid,
      channel_id uuid,
      key text collate "C",
      expires_at timestamptz not null default now() + interval '7 days',
      primary key (tenant_id, channel_id, key)
    );
    create index on seen_event (expires_at);
    call keep_to_tenant('seen_event', 'select, insert, delete');

    create table conversation (
      tenant_id uuid,
      id uuid,
      bot_id uuid not null,
      kind text not null check (kind in ('direct', 'group')),
      room text not null,
      member_id uuid,
      channel_id uuid,
      chat text,
      thread text,
      parent_id uuid,
      -- A thread has been given its root, and what was said before the bot came.
      is_opened boolean not null default false,
      name text,
      settings jsonb not null default '{}',
      language text,
      -- Unique across tenants, because Linux counts a uid's processes across the whole host.
      uid integer generated always as identity (start with 2000000),
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, bot_id, room),
      foreign key (tenant_id, bot_id) references bot,
      foreign key (tenant_id, member_id) references member,
      foreign key (tenant_id, channel_id) references channel (tenant_id, id),
      foreign key (tenant_id, parent_id) references conversation
    );
    create index on conversation (tenant_id, parent_id) where parent_id is not null;
    call keep_to_tenant('conversation', 'select, insert, update');
    alter table hold add foreign key (tenant_id, conversation_id) references conversation;

    create table message (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      position bigint generated always as identity,
      kind text not null check (kind in ('trigger', 'observe', 'reply', 'notice', 'command', 'answer')),
      mark text check (mark in ('root', 'parent', 'edited', 'recalled')),
      sender_key text collate "C",
      member_id uuid,
      author_key text not null,
      author_name text not null,
      text text not null,
      extras jsonb not null,
      turn_id uuid,
      sent_at timestamptz not null,
      edited_at timestamptz,
      created_at timestamptz not null default now(),
      expires_at timestamptz,
      primary key (tenant_id, id),
      unique (tenant_id, sender_key, conversation_id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, member_id) references member
    );
    create index on message (tenant_id, conversation_id, position);
    create index on message (tenant_id, turn_id) where turn_id is not null;
    create index on message (expires_at) where expires_at is not null;
    create index message_unread on message (tenant_id, conversation_id) where turn_id is null and kind = 'observe';
    create unique index one_outcome_per_turn on message (tenant_id, turn_id) where kind in ('reply', 'notice');
    call keep_to_tenant('message', 'select, insert, update, delete');

    -- A file that came with a message, or that a turn sends. With neither, it is waiting to be erased.
    create table attachment (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      message_id uuid,
      turn_id uuid,
      key text not null,
      name text not null,
      size integer,
      image_type text,
      problem text check (problem in ('too_large', 'unavailable', 'left_out')),
      primary key (tenant_id, id),
      unique (tenant_id, message_id, key),
      unique (tenant_id, turn_id, key),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, message_id) references message on delete set null (message_id)
    );
    create index on attachment (tenant_id, conversation_id, id);
    create index attachment_orphaned on attachment (tenant_id) where message_id is null and turn_id is null;
    call keep_to_tenant('attachment', 'select, insert, update, delete');

    create function tenants_with_expired_talk() returns setof uuid language sql stable as $$
      (select tenant_id from message where expires_at < now() limit 1000)
      union (select tenant_id from seen_event where expires_at < now() limit 1000)
      union (select tenant_id from attachment where message_id is null and turn_id is null limit 1000)
    $$;
    call allow_lookup('tenants_with_expired_talk()', 'message', 'tenant_id, expires_at');
    call allow_lookup('tenants_with_expired_talk()', 'seen_event', 'tenant_id, expires_at');
    call allow_lookup('tenants_with_expired_talk()', 'attachment', 'tenant_id, message_id, turn_id');

    create table delivery (
      tenant_id uuid,
      id uuid,
      position bigint generated always as identity,
      channel_id uuid not null,
      chat text not null,
      conversation_id uuid not null,
      turn_id uuid,
      reply_to text,
      language text not null,
      kind text not null check (kind in ('text', 'file', 'apology')),
      text text,
      attachment_id uuid,
      status text not null default 'pending' check (status in ('pending', 'sent', 'refused', 'failed')),
      progress jsonb,
      platform_ids text[] not null default '{}',
      fence integer not null default 0,
      failures integer not null default 0,
      -- A sender's lease, a pause before the next attempt, or the pace of the room. The room's later deliveries wait for it.
      held_until timestamptz not null default now(),
      doubt_since timestamptz,
      possibly_doubled boolean not null default false,
      problem jsonb,
      queued_at timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, channel_id) references channel (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, attachment_id) references attachment,
      check ((kind = 'file') = (attachment_id is not null) and (kind = 'file') = (text is null))
    );
    create index delivery_pending on delivery (tenant_id, channel_id, chat, position) where status = 'pending';
    create index on delivery (tenant_id, channel_id, chat, held_until);
    create index on delivery (tenant_id, attachment_id) where attachment_id is not null;
    call keep_to_tenant('delivery', 'select, insert, update');

    create function tenants_with_due_deliveries() returns setof uuid language sql stable
      as $$ select distinct tenant_id from delivery where status = 'pending' and held_until < now() $$;
    call allow_lookup('tenants_with_due_deliveries()', 'delivery', 'tenant_id, status, held_until');
  `;
}
