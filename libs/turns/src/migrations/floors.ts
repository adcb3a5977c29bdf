import { SqlMigration } from '#libs/foundation';

export class Floors1798900004000 extends SqlMigration {
  protected readonly sql = `
    create index on turn (tenant_id, (terms->>'floor')) where terms ? 'floor';
  `;
}
