import { useBots } from '../api/pages';
import type { Turn } from '../api/types';
import { useMe, useRights } from '../session/session';

/** Sends a message in the reader's name. */
export type Say = (text: string) => Promise<unknown>;

/** What the reader is to a turn. */
export function useStanding({ requesterId, bot: slug }: Turn): { isRequester: boolean; maintains: boolean } {
  const [me, { canOnBot }] = [useMe(), useRights()];
  const bot = useBots().find((each) => each.slug === slug);
  return { isRequester: me.id === requesterId, maintains: bot !== undefined && canOnBot('update', bot) };
}
