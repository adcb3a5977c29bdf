import { type TenantTx, TimeZone } from '#libs/tenancy';

/** The one that they chose, or else where they were last seen, or else the company's. */
export async function timeZoneOf(tx: TenantTx, memberId: string): Promise<string> {
  const sql =
    'select coalesce(chosen_zone, seen_zone, (select time_zone from tenant)) as zone from member where id = $1';
  return (await tx.rows<{ zone: string }>(sql, [memberId]))[0]?.zone ?? 'UTC';
}

/** A name that this machine does not know is passed over. */
export async function noteTimeZone(tx: TenantTx, memberId: string, seen: string | undefined): Promise<void> {
  const zone = TimeZone.safeParse(seen).data;
  if (zone)
    await tx.rows('update member set seen_zone = $2 where id = $1 and seen_zone is distinct from $2', [memberId, zone]);
}

export async function chooseTimeZone(tx: TenantTx, memberId: string, zone: string | null): Promise<void> {
  await tx.rows('update member set chosen_zone = $2 where id = $1', [memberId, zone]);
}
