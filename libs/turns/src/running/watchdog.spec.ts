import { jest } from '@jest/globals';
import type { Config } from '#libs/foundation';
import { Watchdog } from './watchdog.js';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it('counts the time that people take neither as silence nor toward the time limit', async () => {
  const watchdog = new Watchdog({ timeLimitMs: 10_000, agentSilenceMs: 8000 } as Config['turns'], []);
  const [first, second] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  void watchdog.during(new Promise(() => undefined));
  await jest.advanceTimersByTimeAsync(4000);
  for (const { promise } of [first, second]) void watchdog.excusing(promise);
  for (const answer of [first, second]) {
    await jest.advanceTimersByTimeAsync(60_000);
    answer.resolve();
  }
  await jest.advanceTimersByTimeAsync(5900);
  expect(watchdog.signal.aborted).toBe(false);
  await jest.advanceTimersByTimeAsync(200);
  expect(watchdog.signal.reason).toMatchObject({ code: 'time_limit' });
});
