import { SqlMigration } from '#libs/foundation';

export class Merging1798500006000 extends SqlMigration {
  protected readonly sql = 'grant update (sources) on entry_change to workmate_app;';
}
