import { SqlMigration } from '#libs/foundation';

export class Control1798300005000 extends SqlMigration {
  protected readonly sql = `
    alter table turn add work jsonb, add choice jsonb;

    -- A thumb that was taken off stays as a row with no direction, so that a late event cannot put it back.
    create table feedback (
      tenant_id uuid,
      turn_id uuid,
      member_id uuid,
      direction text check (direction in ('up', 'down')),
      at timestamptz not null,
      primary key (tenant_id, turn_id, member_id),
      foreign key (tenant_id, turn_id) references turn,
      foreign key (tenant_id, member_id) references member
    );
    call keep_to_tenant('feedback', 'select, insert, update');
  `;
}
