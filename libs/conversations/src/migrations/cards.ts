import { SqlMigration } from '#libs/foundation';

export class Cards1798300001000 extends SqlMigration {
  protected readonly sql = `
    alter table conversation add is_quiet boolean, add saves_always boolean not null default false,
      add has_taken_files boolean not null default false;

    -- A message that is changed in place. Only its newest content is kept, so changes that come fast become one edit.
    create table card (
      tenant_id uuid,
      id uuid,
      channel_id uuid not null,
      conversation_id uuid not null,
      turn_id uuid not null,
      language text not null,
      content jsonb not null,
      version integer not null default 1,
      shown_version integer not null default 0,
      platform_id text,
      is_routine boolean not null default false,
      failures integer not null default 0,
      due_at timestamptz not null default now(),
      -- An editor's lease, or the pace of the app. The channel's other cards wait for it.
      held_until timestamptz not null default now(),
      primary key (tenant_id, id),
      foreign key (tenant_id, channel_id) references channel (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, turn_id) references turn
    );
    create index card_stale on card (tenant_id, channel_id) where version > shown_version and platform_id is not null;
    create index on card (tenant_id, channel_id, held_until);
    call keep_to_tenant('card', 'select, insert, update');

    create function tenants_with_stale_cards() returns setof uuid language sql stable as $$
      select distinct tenant_id from card where version > shown_version and platform_id is not null and due_at < now()
    $$;
    call allow_lookup('tenants_with_stale_cards()', 'card', 'tenant_id, version, shown_version, platform_id, due_at');

    -- With either, "text" is what is posted as that file, or where the card is refused.
    alter table delivery add card_id uuid, add file_name text, add foreign key (tenant_id, card_id) references card;
  `;
}
