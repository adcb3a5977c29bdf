import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { fromRoot } from '#launcher/checkout.js';
import { cleanEnv } from '../support/installation.js';
import { until } from '../support/waiting.js';

const options = { cwd: fromRoot('.'), env: cleanEnv() };

it('npm run demo shows a scripted model doing the main job, and stops on a signal', async () => {
  const demo = spawn('npm', ['run', 'demo'], options);
  let output = '';
  demo.stdout.on('data', (bytes) => (output += bytes));
  const url = await until('the demo', () => /WORKMATE_URL=(\S+)/.exec(output)?.[1], 300_000).finally(() =>
    demo.kill('SIGINT'),
  );
  expect(output).toMatch(/SCRIPTED[^]*\[scripted model\][^]*- Teapot: order 48\n- Saucer: order 76\n/);
  expect(await once(demo, 'close')).toEqual([0, null]);
  await expect(fetch(url)).rejects.toThrow('fetch failed');
});

it('npm run faults loses and doubles nothing in over 2,000 turns', async () => {
  // On a failure its output says more than its exit status.
  const { stdout } = await promisify(execFile)('npm', ['run', '--silent', 'faults'], options).catch((error) => error);
  expect(stdout.trim()).toMatch(
    /^2\d{3} turns .*\nMishaps: \d+ agent, .* worker\n.*\n0 lost, 0 doubled, 0 misbooked, 0 unexplained, 0 left over$/,
  );
});
