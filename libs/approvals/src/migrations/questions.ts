import { SqlMigration } from '#libs/foundation';

export class Questions1798300002000 extends SqlMigration {
  protected readonly sql = `
    create table question (
      tenant_id uuid,
      id uuid,
      conversation_id uuid not null,
      turn_id uuid not null,
      number integer not null,
      kind text not null check (kind in ('permission', 'protected', 'choice')),
      requester_id uuid not null,
      author_key text not null,
      language text not null,
      summary text not null,
      detail text not null,
      pattern_key text,
      pattern text,
      groups jsonb not null,
      picks jsonb not null default '[]',
      status text not null default 'open'
        check (status in ('open', 'allowed', 'always', 'denied', 'picked', 'expired', 'withdrawn')),
      decided_by uuid,
      decider_name text,
      decided_at timestamptz,
      expires_at timestamptz,
      created_at timestamptz not null default clock_timestamp(),
      primary key (tenant_id, id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, requester_id) references member,
      foreign key (tenant_id, decided_by) references member
    );
    create index on question (tenant_id, conversation_id, number);
    create index on question (tenant_id, turn_id);
    create index question_open on question (tenant_id, conversation_id) where status = 'open';
    call keep_to_tenant('question', 'select, insert, update');

    create table standing_approval (
      tenant_id uuid,
      conversation_id uuid,
      pattern_key text,
      question_id uuid not null,
      primary key (tenant_id, conversation_id, pattern_key),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, question_id) references question
    );
    call keep_to_tenant('standing_approval', 'select, insert, delete');
  `;
}
