import type { Company } from './company.js';

/** Adds members, each with a group of the built-in channel and a line in the audit trail. They are numbered in their lists' order. */
export async function addCrowd(company: Company, size: number) {
  const bot = await company.lightBot();
  await company.sql(
    `with crowd as (
       select n, ('f0000000-0000-7000-8000-' || lpad(n::text, 12, '0'))::uuid as id,
         ('00000000-0000-7000-8000-' || lpad(($2 - n)::text, 12, '0'))::uuid as falling_id
       from generate_series(1, $2::int) as n
     ), members as (
       insert into member (tenant_id, id, email, name, role, status) select $1, id, n || '@firm.example', 'Person ' || n, 'member', 'active' from crowd
     ), rooms as (
       insert into conversation (tenant_id, id, bot_id, kind, room, name)
       select $1, falling_id, (select id from bot where slug = $3), 'group', n::text, 'Group ' || n from crowd
     ) insert into trail (tenant_id, id, action, actor_id, member_id, data) select $1, falling_id, 'member_removed', id, id, '{}' from crowd`,
    [company.id, size, bot],
  );
  await company.sql('analyze', []);
  return bot;
}
