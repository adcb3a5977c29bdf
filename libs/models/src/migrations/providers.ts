import { SqlMigration } from '#libs/foundation';

export class Providers1798200003000 extends SqlMigration {
  protected readonly sql = `
    create table provider (
      tenant_id uuid references tenant,
      id uuid,
      slug text not null,
      api text not null,
      base_url text not null,
      sealed_key bytea not null,
      models jsonb not null,
      created_at timestamptz not null default now(),
      primary key (tenant_id, id),
      unique (tenant_id, slug)
    );
    call keep_to_tenant('provider', 'select, insert, update');
  `;
}
