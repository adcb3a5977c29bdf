import { redrawCard } from '#libs/conversations';
import { CHANGES } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { panelCard, Viewer } from '#libs/turn-view';
import type { TurnExtension } from '../extension.js';
import { stopTopic, type Turn } from '../turn.js';
import { noteRegret } from './regrets.js';

/** Resolves with how many were stopped. One that has stored its ending has done its work, and only has to be told of. */
export async function stopTurns(tx: TenantTx, ids: string[]): Promise<number> {
  const stopped = await tx.rows<Pick<Turn, 'id' | 'status' | 'terms'>>(
    `update turn set is_stopped = true where id = any($1) and ended_at is null
       and (ending is null or ending ? 'isProvisional')
     returning id, status, terms, pg_notify('${CHANGES}', $2 || id)`,
    [ids, stopTopic('')],
  );
  // One that is queued gets its outcome only when the turn ahead of it has ended.
  for (const { id, terms } of stopped.filter(({ status }) => status === 'queued')) {
    const options = { turnId: id, language: terms.language, isQuiet: true, now: new Date() };
    await redrawCard(tx, id, panelCard({ ...new Viewer().view, status: 'cancelled' }, options));
  }
  await noteRegret(
    tx,
    stopped.map(({ id }) => id),
  );
  return stopped.length;
}

/** For a person's stop, which also ends whatever these turns belong to. False if there was nothing to stop. */
export async function stopWithAllThatFollows(
  tx: TenantTx,
  extensions: TurnExtension[],
  ids: string[],
  from?: Parameters<NonNullable<TurnExtension['alsoStopping']>>[2],
): Promise<boolean> {
  const others: (string[] | undefined)[] = [];
  for (const extension of extensions) others.push(await extension.alsoStopping?.(tx, ids, from));
  const stopped = await stopTurns(tx, [...ids, ...others.flatMap((each) => each ?? [])]);
  return stopped > 0 || others.some(Boolean);
}
