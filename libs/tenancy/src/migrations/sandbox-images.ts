import { SqlMigration } from '#libs/foundation';

export class SandboxImages1799100001000 extends SqlMigration {
  protected readonly sql = 'alter table tenant add sandbox_image text';
}
