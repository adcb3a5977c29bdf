import { readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import { findChoices } from '#libs/turn-view';

function answersIn(name: string) {
  const parts = readFileSync(fromRoot(`test/choices/${name}.md`), 'utf8').split(/^<!-- answer:? ?([\d,]*) ?-->$/m);
  return parts.flatMap((text, index) => (index > 0 && index % 2 === 0 ? [{ text, groups: parts[index - 1] }] : []));
}

// A choice counts as found only with the right number of options in every group.
it.each(['en', 'zh'])('finds choices with a precision of 0.95 and a recall of 0.85, in %s', (language) => {
  const [choices, others] = [answersIn(`choices.${language}`), answersIn(`others.${language}`)];
  const found = [...choices, ...others]
    .map(({ text, groups }) => ({ groups, seen: findChoices(text).map(({ options }) => options.length) }))
    .filter(({ seen }) => seen.length > 0);
  const right = found.filter(({ groups, seen }) => groups === seen.join()).length;
  process.stderr.write(`Choices in ${language}: ${right} right of ${found.length} found and ${choices.length} given\n`);
  expect(Math.min(choices.length, others.length)).toBeGreaterThanOrEqual(60);
  expect(right / found.length).toBeGreaterThanOrEqual(0.95);
  expect(right / choices.length).toBeGreaterThanOrEqual(0.85);
});
