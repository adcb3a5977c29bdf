import { type DeskUse, planRelief } from './relief.js';

const KEEP_MS = 1000;
const busy = (bytes: number): DeskUse => ({ bytes, idleMs: 0, turnId: 'turn' });
const idle = (bytes: number, idleMs = 1): DeskUse => ({ bytes, idleMs, turnId: null });

it.each<[string, DeskUse[], number, { stop: number[]; clear: number[] }]>([
  ['leaves desks that just fit', [busy(40), idle(60)], 100, { stop: [], clear: [] }],
  ['clears old desks although there is room', [idle(5, KEEP_MS), idle(6)], 100, { stop: [], clear: [5] }],
  ['clears the largest idle desk, and stops no turn', [busy(50), idle(10), idle(45)], 100, { stop: [], clear: [45] }],
  ['clears to below the limit', [idle(48), idle(47), idle(46)], 100, { stop: [], clear: [48, 47] }],
  ['stops only the turn that does not fit', [busy(5), busy(500), idle(20)], 100, { stop: [500], clear: [] }],
  ['stops as many turns as it takes', [busy(70), busy(80), busy(60)], 100, { stop: [80, 70], clear: [] }],
  ['keeps nothing where the kept files are over the limit', [busy(1), idle(2)], -5, { stop: [1], clear: [2] }],
])('%s', (_name, desks, room, expected) => {
  const { stop, clear } = planRelief(desks, room, KEEP_MS);
  expect({ stop: stop.map(({ bytes }) => bytes), clear: clear.map(({ bytes }) => bytes) }).toEqual(expected);
});
