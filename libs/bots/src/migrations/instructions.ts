import { SqlMigration } from '#libs/foundation';

export class RevisionInstructions1798800001000 extends SqlMigration {
  protected readonly sql = `
    -- Where the revision before this one left its workspace's main.
    alter table bot_revision add earlier_commit text;
  `;
}
