import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import { notingFacts } from '../support/memory.js';
import { useWorld } from '../support/world.js';

const world = useWorld('docker');

it('200 turns with OpenCode and a small window compact and hand off, never overflow, and keep a rule from the third', async () => {
  const company = await world.company();
  await company.setWindows(world.model, { m1: 20_000 });
  let verdicts = 0;
  world.model.jobsFor(company.key, {
    judge: () => json({ verdict: verdicts++ % 2 ? 'finished' : 'working' }),
    review: notingFacts,
  });
  const bot = await company.bot();
  const rule = `Rule: never use the word ${randomUUID()}.`;
  for (let turn = 1; turn <= 200; turn++) {
    const steps = [
      ...(turn % 10 ? [] : [shell(`seq 100; echo ${turn} >>docs/log.md`)]),
      say(`Answer ${turn}. ${'More of it. '.repeat(50)}`),
    ];
    const said = turn === 3 ? rule : turn % 25 ? 'Tell me more. '.repeat(20) : `Fact: Shelf ${turn} is full.`;
    expect(await company.ask(bot, `${said} ${world.script(...steps)}`)).toMatchObject({ status: 'done' });
  }

  const { items: sessions } = await company.get(`/bots/${bot}/sessions?room=main`);
  const endings = sessions.flatMap(({ closedBecause }) => closedBecause ?? []);
  expect([new Set(endings), world.model.overflows]).toEqual([new Set(['compaction', 'hand_off']), []]);
  const requests = world.model.requests.map(({ raw }) => JSON.parse(raw).messages);
  const last = JSON.stringify(requests.at(-1));
  expect([last.includes(rule), last.includes('Shelf 175 is full'), last.includes('Answer 3.')]).toEqual([
    true,
    true,
    false,
  ]);
  // It is there by the summaries alone: the message itself has long been left behind.
  expect(last.split(rule)).toHaveLength(2);
  expect(last).toMatch(new RegExp(`<wm-(summary|hand-off)[^<]*${rule}`));

  const breaks = requests.filter(
    (messages, index) =>
      index > 0 && !isDeepStrictEqual(messages.slice(0, requests[index - 1].length), requests[index - 1]),
  );
  expect(breaks).toHaveLength(sessions.filter(({ turnIds }) => turnIds.length > 0).length - 1);
  process.stderr.write(`${requests.length} requests in ${sessions.length} sessions: ${endings.join(' ')}\n`);
});
