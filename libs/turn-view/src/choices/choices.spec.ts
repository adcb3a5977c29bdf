import { findChoices } from './find-choices.js';
import { readPicks } from './read-picks.js';

const markersIn = (answer: string) =>
  findChoices(answer).map(({ options }) => options.map(({ marker }) => marker).join(''));

it.each([
  ['A. Ship now\nB. Wait\nC. Cancel\n\nWhich one do you want?', ['ABC']],
  ['方案 1：补货\n方案 2：等待\n请选择。', ['12']],
  ['### 方案 1：补货\n很快。\n### 方案 2：等待\n便宜。\n\n你倾向哪个？', ['12']],
  ['### 1. Rent\nCheap.\n### 2. Buy\n1. Get a quote\n2. Sign\n\nWhich do you prefer?', ['12']],
  ['Please pick one:\r\n\r\n1. Tea\r\n2. Coffee\r\n', ['12']],
  ['**Option 1:** Tea\n**Option 2:** Coffee\n\nYour call.', ['12']],
  ['1. Which size?\n   A. Small\n   B. Large\n2. Which colour?\n   A. Red\n   B. Blue\n   C. Green', ['AB', 'ABC']],
  ['Steps:\n1. Open it\n2. Save it', []],
  ['发现：\n1. 库存不足\n2. 价格上涨', []],
  ['Which do you prefer?\n```\nA. one\nB. two\n```', []],
  ['Option 1: Tea\nOption 2: Coffee\n\nI chose the first.', []],
])('finds in %j the groups %j', (answer, markers) => expect(markersIn(answer)).toEqual(markers));

const groups = findChoices('1. Which size?\n   A. Small\n   B. Large\n2. Which colour?\n   A. Red\n   B. Blue');

it.each([
  ['b a', [1, 0]],
  ['Option B and option A.', [1, 0]],
  ['选 ２，选一', [1, 0]],
  ['b', undefined],
  ['b c', undefined],
  ['b a but later', undefined],
])('reads %j as the picks %j', (typed, picks) => expect(readPicks(typed, groups)).toEqual(picks));
