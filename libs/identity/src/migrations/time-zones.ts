import { SqlMigration } from '#libs/foundation';

export class MemberTimeZones1798900001000 extends SqlMigration {
  protected readonly sql = `
    -- Where a platform or a browser last saw them, and what they have said themselves.
    alter table member add seen_zone text, add chosen_zone text;
  `;
}
