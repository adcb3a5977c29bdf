import { SqlMigration } from '#libs/foundation';

export class Suspension1798500001000 extends SqlMigration {
  protected readonly sql = `
    alter table tenant add suspended boolean not null default false;

    create function tenant_of_slug(wanted text) returns setof uuid language sql stable
      as 'select id from tenant where slug = wanted';
    call allow_lookup('tenant_of_slug(text)', 'tenant', 'slug');
  `;
}
