import { namedIn } from './group.js';

const BOTS = [
  ['ada', 'Ada'],
  ['ada-2', 'Ada Two'],
  ['buyer', '小采'],
].map(([slug, name]) => ({ slug, settings: { name } }));

it.each([
  ['@ADA, look', ['ada']],
  ['＠ada-2', ['ada-2']],
  ['请@小采看一下', ['buyer']],
  ['@Adam and ada', []],
  ['write to lin@ada.example', []],
  ['`@ada` and\n```\n@buyer\n```', []],
])('%j calls on %j', (text, slugs) => {
  expect(namedIn(text, BOTS).map(({ slug }) => slug)).toEqual(slugs);
});
