import { checkedTiming, Clock, CronPattern, inWords, LocalTime, nextTimes, outside } from './timing.js';

const next = (cron: string, timeZone: string, after: string, count = 3) =>
  nextTimes({ cron, timeZone }, new Date(after), count).map((time) => time.toISOString().slice(5, 16));

it("09:00 is the person's own, and is shown with its zone", () => {
  const [time] = nextTimes({ at: '2027-03-01T09:00', timeZone: 'Asia/Bangkok' }, new Date('2027-01-01'));
  expect(time).toEqual(new Date('2027-03-01T02:00Z'));
  expect(inWords(time, 'Asia/Bangkok', 'en')).toBe('Mon, Mar 1, 2027, 09:00 GMT+7');
});

it.each([
  ['Europe/Berlin', '2027-03-27T00:00Z', ['03-27T01:30', '03-28T01:30', '03-29T00:30']],
  ['Europe/Berlin', '2027-10-30T00:00Z', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
  ['America/New_York', '2027-03-13T00:00Z', ['03-13T07:30', '03-14T07:30', '03-15T06:30']],
  ['Australia/Sydney', '2027-04-02T00:00Z', ['04-02T15:30', '04-03T15:30', '04-04T16:30']],
])('a daily 02:30 comes once on the day that the clocks change in %s, asked at any moment', (zone, from, times) => {
  expect(next('30 2 * * *', zone, from)).toEqual(times);
  for (let minutes = 0; minutes < 36 * 60; minutes += 15) {
    const after = new Date(Date.parse(from) + minutes * 60_000).toISOString();
    expect(next('30 2 * * *', zone, after, 1)).toEqual([times.find((time) => time > after.slice(5, 16))]);
  }
});

it('an hourly run is not doubled where the skipped hour falls on the next', () => {
  expect(next('0 * * * *', 'Europe/Berlin', '2027-03-27T23:30Z')).toEqual([
    '03-28T00:00',
    '03-28T01:00',
    '03-28T02:00',
  ]);
});

it.each(['2027-03-01 09:00', '2027/3/1 9:00', ' 2027.03.01t09:00:00', '２０２７-０３-０１　０９：００'])(
  'reads %s',
  (typed) => {
    expect(LocalTime.parse(typed)).toBe('2027-03-01T09:00');
  },
);

it('refuses what is ambiguous, impossible, past or too frequent', () => {
  for (const typed of ['03/01/2027 09:00', '2027-02-30 09:00', '2027-03-01T09:00Z', '2027-03-01'])
    expect(LocalTime.safeParse(typed).success).toBe(false);
  for (const typed of ['0 9 30 2 *', '* * * * * *', '@daily', 'at nine'])
    expect(CronPattern.safeParse(typed).success).toBe(false);
  expect([CronPattern.parse(' 0  9 * * mon'), Clock.parse('8.30')]).toEqual(['0 9 * * mon', '08:30']);
  const check = (timing: object) => () =>
    checkedTiming({ timeZone: 'Asia/Shanghai', ...timing }, new Date('2027-03-01T02:00Z'));
  expect(check({ at: '2027-03-01T09:00' })).toThrow('It is now 2027-03-01T10:00 in Asia/Shanghai');
  expect(check({ cron: '0,1 9 * * *' })).toThrow('at least 5 minutes apart');
  expect(check({})).toThrow('give either');
});

it.each([
  ['22:00', '08:00', '03-01T15:00', '03-02T00:00'],
  ['22:00', '08:00', '03-01T23:59', '03-02T00:00'],
  ['22:00', '08:00', '03-01T00:00', '03-01T00:00'],
  ['12:00', '13:30', '03-01T04:00', '03-01T05:30'],
  ['12:00', '12:00', '03-01T04:00', '03-01T04:00'],
])('quiet hours from %s to %s put %s off until %s', (from, to, time, later) => {
  expect(outside({ from, to }, 'Asia/Shanghai', new Date(`2027-${time}Z`))).toEqual(new Date(`2027-${later}Z`));
});
