import { readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import { run, WORKMATE } from '../support/terminal.js';

// These scores come from a scripted model. They test the scoring, and say nothing of any real one.
let model: ScriptedModel;
beforeAll(async () => void (model = await ScriptedModel.start()));
afterAll(() => model.stop());

const evaluate = (key: string, ...args: string[]) =>
  run([...WORKMATE, 'eval', 'm1', '--base-url', `${model.url}/`, ...args], { WORKMATE_EVAL_KEY: key }).ended;
const casesOf = (part: string) =>
  readFileSync(fromRoot(`templates/eval/${part}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('scores a model that never changes anything and always says "working" by the labels, in each language', async () => {
  const { code, out } = await evaluate(model.newKey(), '--api', 'Anthropic');
  const idle = (language: string) =>
    casesOf('review').filter(
      (each) => each.language === language && each.expect.learn.length + each.expect.go.length === 0,
    ).length;
  expect([code, out.match(/^\w+ +\w\w {2}\d+ of \d+/gm)]).toEqual([
    0,
    [`review en  ${idle('en')} of 44`, `review zh  ${idle('zh')} of 44`, 'judge  en  22 of 44', 'judge  zh  22 of 44'],
  ]);
});

it('passes a right change, and names the fault of a wrong one', async () => {
  const key = model.newKey();
  model.jobsFor(key, {
    review: ({ messages: [{ text }] }) => json({ changes: [{ text: text.slice(0, 200), quote: text.slice(0, 200) }] }),
  });
  const { results } = JSON.parse((await evaluate(key, '--only', 'review', '--json')).out);
  const faults = results.map(({ fault }) => fault?.replace(/:.*|".*/s, '') ?? 'none');
  expect([results.length, results[0].fault]).toEqual([88, null]);
  expect(faults).toEqual(expect.arrayContaining(['should not have stored', 'should have changed']));
});

it.each([
  ['sk-wrong', [], 'refused the API key'],
  ['', [], 'WORKMATE_EVAL_KEY'],
  ['sk-any', ['--api', 'soap'], '--api'],
])('gives no score with the key %j and %j, and says why', async (key, args, cause) => {
  expect(await evaluate(key, ...args)).toEqual({ code: 1, out: '', err: expect.stringContaining(cause) });
});
