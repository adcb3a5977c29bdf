// The npm scripts of a checkout. Each sets up what it needs, so each works in a fresh clone.
import { ensureBuilt, ensureDependencies, fromRoot } from './launcher/checkout.js';
import { launch, runToEnd } from './launcher/launch.js';

const jest = [
  'node',
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/jest/bin/jest.js',
];
const script = ['node', '--import', 'tsx'];

/** @type {Record<string, { setUp: () => void, commands: string[][] }>} */
const tasks = {
  build: { setUp: ensureBuilt, commands: [] },
  typecheck: {
    setUp: ensureDependencies,
    commands: [
      ['tsc', '-p', 'tsconfig.build.json', '--noEmit'],
      ['tsc', '-p', 'apps/admin'],
    ],
  },
  client: { setUp: ensureBuilt, commands: [[...script, 'test/client/main.ts']] },
  format: { setUp: ensureDependencies, commands: [['prettier', '--write', '--log-level', 'warn', '.']] },
  lint: {
    setUp: ensureDependencies,
    commands: [
      ['prettier', '--check', '--log-level', 'warn', '.'],
      ['depcruise', 'apps', 'bin', 'libs'],
      ['oxlint', '--type-aware', '--deny-warnings'],
    ],
  },
  test: { setUp: ensureBuilt, commands: [jest] },
  'test:long': { setUp: ensureBuilt, commands: [[...jest, '--config', 'test/long/jest.config.js']] },
  'test:runtimes': { setUp: ensureBuilt, commands: [[...script, 'test/runtimes/main.ts']] },
  'test:cluster': { setUp: ensureBuilt, commands: [[...script, 'test/cluster/main.ts']] },
  images: { setUp: ensureBuilt, commands: [['node', 'dist/apps/cli/src/images/main.js']] },
  bench: { setUp: ensureBuilt, commands: [[...script, 'test/bench/main.ts']] },
  faults: { setUp: ensureBuilt, commands: [[...script, 'test/faults/main.ts']] },
  demo: { setUp: ensureBuilt, commands: [[...script, 'test/demo/main.ts']] },
};

await launch(async () => {
  const [name = '', ...extra] = process.argv.slice(2);
  const task = tasks[name];
  if (!task) throw new Error(`There is no task "${name}". The tasks are ${Object.keys(tasks).join(', ')}.`);
  process.chdir(fromRoot('.'));
  task.setUp();
  for (const command of task.commands) {
    const [program = '', ...args] = command === task.commands.at(-1) ? [...command, ...extra] : command;
    process.exitCode = await runToEnd(
      program === 'node' ? process.execPath : fromRoot(`node_modules/.bin/${program}`),
      args,
    );
    if (process.exitCode !== 0) return;
  }
});
