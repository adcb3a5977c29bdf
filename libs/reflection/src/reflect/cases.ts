import type { Bot } from '#libs/bots';
import type { TenantTx } from '#libs/tenancy';
import { IS_READABLE } from './sharing.js';

const DAYS = 30;
const NEWEST = 500;
const COSTLY_TIMES_MEDIAN = 4;
const FEWEST_FOR_A_MEDIAN = 10;

/** No change of the bot would help against these. */
const NOT_ITS_DOING =
  /^(provider_|sandbox_|operator_|workspace_|private_address|budget_exceeded|storage_limit|interrupted|outage|internal_error|model_unknown|runtime_)/;
const CORRECTION =
  /^\W*(no[,.!]|nope\b|wrong\b|not (quite|what|like that)\b|that['’]?s (wrong|not|incorrect)|that is (wrong|not|incorrect)|this is (wrong|not|incorrect)|you (forgot|missed|should have|did ?n[o'’]t|got it wrong)|i (said|asked for|meant)\b|不对(?!外)|不是这|错了|你(忘了|漏了|搞错|弄错)|我(说的|要的)是|重做)/iu;

export type Signal = 'failed' | 'undone' | 'stopped' | 'thumb_down' | 'corrected' | 'costly';

export interface Facts {
  turnId: string;
  status: string;
  errorCode: string | null;
  isUndone: boolean;
  thumbs: ('up' | 'down')[];
  cost: number;
  /** What the same person said next, within a quarter of an hour, if that may be read too. */
  followUp: string | null;
}

/** A turn that a reflection may read. With no signal, it went well. */
export interface Case {
  turnId: string;
  signals: Signal[];
  correction: string | undefined;
}

/** Turns that failed for no fault of the bot are neither good nor bad, and are left out. Those that someone has praised come first. */
export function sorted(turns: Facts[]): Case[] {
  const costs = turns.map(({ cost }) => cost).toSorted((a, b) => a - b);
  const usual = costs.length >= FEWEST_FOR_A_MEDIAN ? (costs[costs.length >> 1] ?? 0) : 0;
  return turns
    .filter(({ errorCode }) => !NOT_ITS_DOING.test(errorCode ?? ''))
    .toSorted((a, b) => Number(b.thumbs.includes('up')) - Number(a.thumbs.includes('up')))
    .map(({ turnId, status, isUndone, thumbs, cost, followUp }) => {
      const correction =
        followUp && CORRECTION.test(followUp.normalize('NFKC').replace(/^(@\S+\s+)+/, '')) ? followUp : undefined;
      const found: Record<Signal, boolean> = {
        failed: status === 'failed',
        undone: isUndone,
        stopped: status === 'cancelled',
        thumb_down: thumbs.includes('down'),
        corrected: correction !== undefined,
        costly: usual > 0 && cost > usual * COSTLY_TIMES_MEDIAN,
      };
      return { turnId, correction, signals: (Object.keys(found) as Signal[]).filter((signal) => found[signal]) };
    });
}

/** Of the last month, newest first, as far as they can be replayed under the bot as it is now. */
export async function casesOf(tx: TenantTx, bot: Bot): Promise<Case[]> {
  return sorted(
    await tx.rows<Facts>(
      `with readable as materialized (
         select t.* from turn t join bot_revision r on r.bot_id = t.bot_id and r.revision = t.revision
         where t.bot_id = $1 and t.created_at > now() - interval '${DAYS} days' and ended_at is not null and not is_log_expired
           and r.workspace_id = $2 and r.settings->>'runtime' = $3 and ${IS_READABLE}
           and exists (select from event where turn_id = t.id and type = 'desk_ready')
         order by t.created_at desc limit ${NEWEST}
       )
       select id as "turnId", status, outcome->'error'->>'code' as "errorCode", coalesce(work->>'state' = 'undone', false) as "isUndone",
         array(select direction from feedback where turn_id = t.id and direction is not null) as thumbs,
         (select coalesce(sum(cost), 0)::float8 from usage_entry where turn_id = t.id and purpose = 'turn') as cost,
         (select left(text, 1000) from message where kind = 'trigger' and turn_id = (
            select id from readable where conversation_id = t.conversation_id and author_key = t.author_key and position > t.position
              and created_at between t.ended_at and t.ended_at + interval '15 minutes'
              and not exists (select from turn where conversation_id = t.conversation_id and position > t.position and position < readable.position))
          order by position limit 1) as "followUp"
       from readable t order by created_at desc`,
      [bot.id, bot.workspaceId, bot.settings.runtime],
    ),
  );
}
