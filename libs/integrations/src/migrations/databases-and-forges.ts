import { SqlMigration } from '#libs/foundation';

export class DatabasesAndForges1799100003000 extends SqlMigration {
  protected readonly sql = `
    alter table integration drop constraint integration_kind_check,
      add constraint integration_kind_check check (kind in ('http', 'mcp', 'database'));

    -- A conversation's newest branch upstream. Once its request is merged or closed, the next round begins.
    create table pull_request (
      tenant_id uuid,
      conversation_id uuid,
      workspace_id uuid,
      round integer not null,
      branch text not null,
      proposed text not null,
      primary key (tenant_id, conversation_id, workspace_id),
      foreign key (tenant_id, conversation_id) references conversation,
      foreign key (tenant_id, workspace_id) references workspace
    );
    call keep_to_tenant('pull_request', 'select, insert, update');
  `;
}
