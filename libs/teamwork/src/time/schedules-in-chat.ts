import { z } from 'zod';
import { authorKeyOf, type ChatCommand, type Language, literally, tell } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import { chooseTimeZone, timeZoneOf } from '#libs/identity';
import { type TenantDb, type TenantTx, TimeZone } from '#libs/tenancy';
import type { TurnAtWork } from '#libs/turns';
import { requirePerson } from '../delegation/asked-by-person.js';
import { about, WORDS } from '../words.js';
import {
  addSchedule,
  nextThree,
  pauseSchedule,
  removeSchedule,
  resumeSchedule,
  type Schedule,
  selectSchedules,
} from './schedule.js';
import { asLocalTime, CronPattern, inWords, LocalTime, zoneInWords, zoneNamed } from './timing.js';

const Input = z.object({
  action: z.enum(['add', 'list', 'remove']).default('add').describe("`list` also tells the person's local time"),
  task: z.string().trim().min(1).max(4000).optional().describe('What you will be asked each time, in full'),
  cron: CronPattern.optional().describe('To repeat, such as "0 9 * * MON"'),
  at: LocalTime.optional().describe('For once, as local YYYY-MM-DD HH:MM'),
  inMinutes: z.int().min(1).max(525_600).optional().describe('For once, counted from now'),
  timeZone: z.string().overwrite(zoneNamed).pipe(TimeZone).optional().describe('Only if the person names one'),
  id: z.string().optional().describe('To remove'),
});

/** Someone's own in a room and its threads, oldest first. */
function schedulesHere(tx: TenantTx, conversationId: string, memberId: string): Promise<Schedule[]> {
  const room = 'select coalesce(parent_id, id) from conversation where id = $1';
  const condition = `member_id = $2 and status <> 'done' and conversation_id in (select id from conversation where (${room}) in (id, parent_id)) order by id`;
  return selectSchedules(tx, condition, [conversationId, memberId]);
}

const inBrief = ({ task }: Schedule): string => literally(shorten(task.replace(/\s+/g, ' '), 120));
const timesOf = (schedule: Schedule, language: Language): string[] =>
  nextThree(schedule).map((time) => inWords(time, schedule.timing.timeZone, language));

export function scheduleTool(db: TenantDb, at: TurnAtWork): AgentTool<typeof Input> {
  const { tenantId, turn, conversation, mask } = at;
  const [memberId, { language }] = [turn.requesterId, turn.terms];
  return {
    name: 'schedule',
    description:
      "Has you asked something in this room later, once or repeatedly, in the person's name and time zone. Use it for reminders too.",
    input: Input,
    run: ({ action, task, cron, inMinutes, id, ...given }) =>
      db.run(tenantId, async (tx) => {
        await requirePerson(tx, at);
        const [timeZone, own] = [
          given.timeZone ?? (await timeZoneOf(tx, memberId)),
          await schedulesHere(tx, conversation.id, memberId),
        ];
        if (action === 'list') {
          const schedules = own.map((each) => ({ id: each.id, task: each.task, ...each.timing, status: each.status }));
          return JSON.stringify({ now: inWords(new Date(), timeZone, 'en'), timeZone, schedules });
        }
        if (action === 'remove') {
          if (!id || !own.some((each) => each.id === id))
            throw new Refusal('not_found', 'schedule_not_found', 'id: the person has no such schedule here.');
          return removeSchedule(tx, id).then(() => 'Removed.');
        }
        if (!task) throw new Refusal('invalid', 'invalid_input', 'task: must be given.');
        const once = inMinutes ? asLocalTime(new Date(Date.now() + (inMinutes + 0.99) * 60_000), timeZone) : given.at;
        const schedule = await addSchedule(tx, {
          conversationId: conversation.id,
          memberId,
          language,
          task: mask.text(task),
          timing: { cron, at: once, timeZone },
        });
        const times = timesOf(schedule, language);
        if (!own.some((each) => each.id === schedule.id))
          await tell(
            tx,
            conversation,
            language,
            WORDS[language].scheduled(inBrief(schedule), literally(zoneInWords(timeZone)), times),
          );
        return `Scheduled in ${timeZone}: ${times.join('; ')}. The room has been told these times, so do not repeat them.`;
      }),
  };
}

const ACTS: [RegExp, (tx: TenantTx, schedule: Schedule) => Promise<void>][] = [
  [/^(remove|delete|cancel|删除|取消)$/i, (tx, { id }) => removeSchedule(tx, id)],
  [/^(pause|暂停)$/i, (tx, { id }) => pauseSchedule(tx, id)],
  [/^(resume|恢复)$/i, resumeSchedule],
];

export const schedulesCommand: ChatCommand = {
  name: 'schedules',
  about: about('schedules'),
  async run({ tx, conversation, member, authorKey, argument, language, prefix }) {
    const words = WORDS[language];
    const own = (): Promise<Schedule[]> =>
      authorKey === authorKeyOf(member.id) ? schedulesHere(tx, conversation.id, member.id) : Promise.resolve([]);
    if (argument) {
      const [, verb = '', number] = /^(\D+?)\s*#?(\d+)$/.exec(argument) ?? [];
      const [act, schedule] = [ACTS.find(([name]) => name.test(verb))?.[1], (await own())[Number(number) - 1]];
      if (!act || !schedule) throw new Refusal('invalid', 'invalid_input', words.schedulesHint(prefix));
      await act(tx, schedule);
    }
    const lines = (await own()).map(
      (each, place) => `${place + 1}. ${inBrief(each)} · ${timesOf(each, language)[0] ?? words.paused}`,
    );
    return lines.length > 0 ? [...lines, '', words.schedulesHint(prefix)].join('\n') : words.noSchedules;
  },
};

export const timeZoneCommand: ChatCommand = {
  name: 'timezone',
  about: about('timezone'),
  async run({ tx, member, authorKey, argument, language, prefix }) {
    const words = WORDS[language];
    const name = zoneNamed(argument);
    if (argument) {
      if (!TimeZone.safeParse(name).success || authorKey !== authorKeyOf(member.id))
        throw new Refusal('invalid', 'invalid_input', words.timeZoneHint(prefix));
      await chooseTimeZone(tx, member.id, new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone);
    }
    const zone = await timeZoneOf(tx, member.id);
    return words.timeZone(literally(zoneInWords(zone)), inWords(new Date(), zone, language));
  },
};
