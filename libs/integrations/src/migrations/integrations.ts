import { SqlMigration } from '#libs/foundation';

export class Integrations1798600102000 extends SqlMigration {
  protected readonly sql = `
    create table integration (
      tenant_id uuid,
      id uuid,
      slug text not null,
      kind text not null check (kind in ('http', 'mcp')),
      description text not null,
      url text not null,
      auth text not null check (auth in ('bearer', 'header', 'basic', 'query', 'none')),
      auth_name text,
      sealed_secret bytea,
      policy text not null check (policy in ('allow', 'ask', 'deny')),
      -- Not jsonb, which would reorder a tool's parameters.
      tools json not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, slug),
      check ((auth = 'none') = (sealed_secret is null)),
      foreign key (tenant_id) references tenant
    );
    call keep_to_tenant('integration', 'select, insert, update, delete');

    create table integration_grant (
      tenant_id uuid,
      integration_id uuid,
      bot_id uuid,
      primary key (tenant_id, integration_id, bot_id),
      foreign key (tenant_id, integration_id) references integration on delete cascade,
      foreign key (tenant_id, bot_id) references bot
    );
    create index on integration_grant (tenant_id, bot_id);
    call keep_to_tenant('integration_grant', 'select, insert, delete');
  `;
}
