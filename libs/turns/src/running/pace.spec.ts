import { Pace } from './pace.js';

it('spaces out the starts of a backlog, and nobody else’s', () => {
  const pace = new Pace();
  pace.noteStart('quiet', 5000, 5000);
  pace.noteStart('loud', 0, 5000);
  expect([5000, 5100, 5200].map((now) => pace.pauseFor('loud', now))).toEqual([150, 50, 0]);
  expect([pace.pauseFor('quiet', 5000), pace.pauseFor('new', 5000)]).toEqual([0, 0]);
});

it('holds nothing back once the tenant has the worker to itself', () => {
  const pace = new Pace();
  pace.noteStart('loud', 0, 4000);
  pace.noteStart('quiet', 5000, 5000);
  pace.noteStart('loud', 0, 14_000);
  expect(pace.pauseFor('loud', 14_000)).toBe(150);
  pace.noteStart('loud', 0, 15_000);
  expect(pace.pauseFor('loud', 15_000)).toBe(0);
});
