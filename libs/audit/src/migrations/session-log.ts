import { SqlMigration } from '#libs/foundation';

export class SessionLog1798200009000 extends SqlMigration {
  protected readonly sql = `
    create table payload (
      tenant_id uuid,
      conversation_id uuid,
      hash text,
      previous_hash text,
      body text not null,
      primary key (tenant_id, conversation_id, hash),
      foreign key (tenant_id, conversation_id) references conversation
    );
    call keep_to_tenant('payload', 'select, insert, delete');

    -- payload_hash is no foreign key, because a payload can be erased and its event stays.
    create table event (
      tenant_id uuid,
      turn_id uuid,
      id bigint generated always as identity,
      type text not null,
      source text not null check (source in ('workmate', 'agent')),
      data jsonb not null,
      payload_hash text,
      at timestamptz not null,
      primary key (tenant_id, turn_id, id),
      foreign key (tenant_id, turn_id) references turn
    );
    call keep_to_tenant('event', 'select, insert');
  `;
}
