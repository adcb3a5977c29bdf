import { jest } from '@jest/globals';
import { daysOf, Month, monthAfter, thisMonth } from './months.js';

afterEach(() => jest.useRealTimers());

it.each([
  ['Pacific/Kiritimati', '2026-12-31T10:00Z'],
  ['Asia/Kathmandu', '2026-12-31T18:15Z'],
  ['Pacific/Pago_Pago', '2027-01-01T11:00Z'],
])('ends the year in %s at %s', (timeZone, end) => {
  jest.useFakeTimers({ now: Date.parse(end) - 1 });
  expect(thisMonth(timeZone)).toBe('2026-12');
  jest.advanceTimersByTime(1);
  expect(thisMonth(timeZone)).toBe('2027-01');
});

it.each([
  ['2026-12', '2027-01', 31],
  ['2027-02', '2027-03', 28],
  ['2028-02', '2028-03', 29],
])('%s comes before %s, and has %i days', (month, next, days) => {
  expect([monthAfter(month), daysOf(month).length, daysOf(month).at(-1)]).toEqual([next, days, `${month}-${days}`]);
});

it.each(['2027-03', ' 2027-3 ', '2027/03', '2027.3', '２０２７－０３'])('reads the month %j', (typed) => {
  expect(Month.parse(typed)).toBe('2027-03');
});

it.each(['2027-13', '2027-0', '03/2027', '2027-03-01', ''])('refuses the month %j', (typed) => {
  expect(Month.safeParse(typed).error?.message).toContain('such as 2026-12');
});
