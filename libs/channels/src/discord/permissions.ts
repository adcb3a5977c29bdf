import { PermissionFlagsBits } from 'discord.js';
import { z } from 'zod';
import { Snowflake } from './ids.js';

const { Administrator, ViewChannel } = PermissionFlagsBits;

const Bits = z
  .string()
  .regex(/^\d{1,40}$/)
  .default('0')
  .transform(BigInt);

/** The role @everyone has its server's id. */
export const Role = z.object({
  id: Snowflake,
  permissions: Bits,
  tags: z.object({ bot_id: z.string().optional() }).nullish(),
});
export type Role = z.infer<typeof Role>;

export const Overwrite = z.object({ id: Snowflake, allow: Bits, deny: Bits });
export type Overwrite = z.infer<typeof Overwrite>;

export interface Viewer {
  guild: string;
  roles: string[];
  user?: string;
}

export function mayView({ guild, roles: own, user }: Viewer, roles: Role[], overwrites: Overwrite[]): boolean {
  const held = roles.filter(({ id }) => id === guild || own.includes(id));
  if (held.some(({ permissions }) => permissions & Administrator)) return true;
  let isAllowed = held.some(({ permissions }) => permissions & ViewChannel);
  for (const ids of [[guild], own, [user]]) {
    const level = overwrites.filter(({ id }) => ids.includes(id));
    if (level.some(({ allow }) => allow & ViewChannel)) isAllowed = true;
    else if (level.some(({ deny }) => deny & ViewChannel)) isAllowed = false;
  }
  return isAllowed;
}

export function isOpenToAll(guild: string, roles: Role[], overwrites: Overwrite[]): boolean {
  return mayView({ guild, roles: [] }, roles, overwrites) && !overwrites.some(({ deny }) => deny & ViewChannel);
}
