import { setTimeout as sleep } from 'node:timers/promises';
import type { Chat, Fault, Message, Operation } from '../stand-ins/chat/platform.js';
import { say, type Step, use } from '../stand-ins/model/scripted-model.js';
import type { Office } from '../support/office.js';
import { until } from '../support/waiting.js';
import { chance } from './chance.js';
import { spoiled } from './model.js';

const PATIENCE_MS = 300_000;

const idsIn = (text: string): string[] => text.match(/\bq\d+\b/g) ?? [];
const isNotice = ({ text, file }: Message) => !file && !text.includes('Answering');
const wantsFile = (id: string) => id.endsWith('0');

/** Names the questions of its request, so that each answer can be counted. For a tenth it first sends a file. */
export const answerQuestions: Step = async ({ prompt, toolOutput }) => {
  const ids = idsIn(prompt.slice(prompt.lastIndexOf('<wm-request>')));
  await sleep(chance(`pause ${ids[0]}`) * 200);
  const file = ids.find(wantsFile);
  return spoiled(
    file && !toolOutput.includes('will be posted')
      ? use('workmate_send_file', { path: 'AGENTS.md', name: `${file}.md` })
      : say(`Answering ${ids.join(' ')}`),
  );
};

let calls = 0;

/** A tenth of all calls fail: with a 429, or with a 500, a cut connection or silence that may come after the call was carried out. */
export function trouble(operation: Operation): Fault | undefined {
  const roll = chance(`call ${calls++}`);
  if (roll < 0.04) return { error: 429 };
  const error = roll < 0.09 ? 500 : roll < 0.097 ? 'drop' : 'hang';
  return roll < 0.1 ? { error, afterwards: operation === 'post' && chance(`after ${calls}`) < 0.5 } : undefined;
}

export interface Asked {
  id: string;
  office: Office;
  chat: Chat;
}

/** Five places for each bot: a direct chat, a thread, and three groups, of which one is answered as its platform would be. */
export async function placesOf(office: Office) {
  const { platform, app, company, bot } = office;
  const [threaded, ...inPlace] = ['threaded', 'first', 'second'].map((name) => platform.group(name)) as [
    Chat,
    ...Chat[],
  ];
  for (const chat of [threaded, ...inPlace]) await platform.invite(app, chat);
  for (const { id, chat } of await office.rooms())
    if (inPlace.some((each) => each.id === chat))
      await company.patch(`/bots/${bot}/rooms/${id}`, { settings: { replyIn: 'place' } });
  const thread = await office.say(office.zhao, 'A thread', { chat: threaded });
  return [
    { chat: platform.direct(app) },
    { chat: threaded, thread },
    { chat: office.group },
    ...inPlace.map((chat) => ({ chat })),
  ];
}

/** Delivers each question one to three times, and mostly waits for its answer before the next. */
export async function askQuestions(
  office: Office,
  { chat, thread }: { chat: Chat; thread?: Message },
  ids: string[],
): Promise<Asked[]> {
  const { platform, app, lin, wang } = office;
  for (const id of ids) {
    const before = office.posts(chat).length;
    const author = chat.isDirect || chance(`who ${id}`) < 0.5 ? lin : wang;
    const message = await office.mention(author, id, { chat, thread });
    for (let copy = Math.floor(chance(`copies ${id}`) * 3); copy > 0; copy--)
      void sleep(chance(`late ${copy} ${id}`) ** 3 * 10_000).then(() =>
        platform.announce([app], { type: 'message', message }),
      );
    if (chance(`hurry ${id}`) < 0.15 && id !== ids.at(-1)) continue;
    const isAnswered = () =>
      office
        .posts(chat)
        .slice(before)
        .some((post) => idsIn(post.text).includes(id) || isNotice(post));
    await until(`the answer to ${id}`, isAnswered, PATIENCE_MS).catch(() => undefined);
  }
  return ids.map((id) => ({ id, office, chat }));
}

/** How far a question came. */
async function fateOf({ company }: Office, id: string) {
  const stored = await company.sql(
    `select m.kind, t.status, t.attempts, t.outcome, (select json_agg(json_build_array(d.kind, d.status, d.problem, d.fence, d.possibly_doubled)) from delivery d where d.turn_id = t.id) as deliveries
     from message m left join turn t on t.id = m.turn_id where m.tenant_id = $1 and m.text ~ $2`,
    [company.id, `\\m${id}\\M`],
  );
  return stored.length > 0 ? JSON.stringify(stored) : 'never stored';
}

/** Goes by what stands in the rooms. The database only tells which questions ended in a notice instead of an answer. */
export async function tally(asked: Asked[]) {
  const result = { lost: [] as string[], doubled: [] as string[], failures: [] as string[] };
  for (const [chat, questions] of Map.groupBy(asked, (each) => each.chat)) {
    const { office } = questions[0] as Asked;
    const posts = office.posts(chat);
    const failed = await office.company.sql(
      `select string_agg(text, ' ') as text, outcome->'error'->>'code' as code from turn t join message m on m.turn_id = t.id join conversation c on c.id = t.conversation_id
       where chat = $1 and m.kind = 'trigger' and status = 'failed' group by t.tenant_id, t.id`,
      [chat.id],
    );
    const notices = posts.filter(isNotice).length;
    if (notices !== failed.length) result[notices < failed.length ? 'lost' : 'doubled'].push(`a notice in ${chat.id}`);
    result.failures.push(...failed.map(({ code }) => code));

    const answered = [...posts, ...failed].flatMap(({ text }) => idsIn(text));
    const files = posts.flatMap(({ file }) => idsIn(file?.name ?? ''));
    const filesDue = posts.flatMap(({ text }) => idsIn(text).find(wantsFile) ?? []);
    for (const { id } of questions) {
      const [answers, copies] = [answered, files].map((list) => list.filter((each) => each === id).length) as [
        number,
        number,
      ];
      if (answers === 0 || (copies === 0 && filesDue.includes(id)))
        result.lost.push(`${id} on ${office.platform.name}: ${await fateOf(office, id)}`);
      if (answers > 1 || copies > 1)
        result.doubled.push(`${id} on ${office.platform.name}: ${await fateOf(office, id)}`);
    }
  }
  return result;
}
