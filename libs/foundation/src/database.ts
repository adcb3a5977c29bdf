import { type DataSource, DefaultNamingStrategy } from 'typeorm';
import { CodedError } from './errors.js';

export class SnakeCaseNames extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === '23505';
}

/** Counts every role that the login could switch to, and owners, who could turn the policies off. */
export async function refuseRoleThatBypassesRls(database: DataSource): Promise<void> {
  const [role] = await database.query<{ login: string; name: string }[]>(`
    select session_user as login, rolname as name from pg_roles
    where pg_has_role(session_user, oid, 'member')
      and (rolsuper or rolbypassrls or rolname = 'workmate_lookup' or oid in (select relowner from pg_class where relrowsecurity))
    order by rolname = session_user desc limit 1`);
  if (!role) return;
  const through = role.name === role.login ? '' : `, through the role "${role.name}"`;
  throw new CodedError(
    'role_bypasses_rls',
    `The database login "${role.login}" can bypass row-level security${through}, so Workmate will not serve under it. ` +
      'Set WORKMATE_APP_DATABASE_URL to a login whose only role is workmate_app.',
  );
}
