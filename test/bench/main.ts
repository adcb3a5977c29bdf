import { availableParallelism, cpus } from 'node:os';
import { type Sandbox, sandboxes } from '../support/installation.js';
import { DOCKER_NOT_RUN, prepareMachine } from '../support/machine.js';
import { measureConsole } from './console.js';
import { measureLargeWorkspace } from './large-workspace.js';
import { measureSignOfLife } from './life.js';
import { measureFlood, measureMemory, measureThroughput } from './load.js';
import { measureLogGrowth } from './log-growth.js';
import { measureObserved } from './observed.js';
import { measureFirstTokens } from './proxy.js';
import { rows } from './report.js';
import { measureScale } from './scale.js';
import { measureSearch } from './search.js';
import { measureCold, measureStop, measureWarm } from './turns.js';

const asked = process.argv.slice(2);
const isKind = (word: string) => word === 'docker' || word === 'bubblewrap';
const [kinds, names] = [asked.filter(isKind), asked.filter((word) => !isKind(word))];

const inEachSandbox = (measure: (sandbox: Sandbox) => Promise<void>) => async () => {
  for (const sandbox of sandboxes()) await measure(sandbox);
};

const PARTS = {
  warm: inEachSandbox(measureWarm),
  cold: inEachSandbox(measureCold),
  stop: inEachSandbox(measureStop),
  life: measureSignOfLife,
  throughput: measureThroughput,
  flood: measureFlood,
  scale: measureScale,
  workspace: measureLargeWorkspace,
  memory: measureMemory,
  chat: measureObserved,
  search: measureSearch,
  proxy: measureFirstTokens,
  log: measureLogGrowth,
  console: measureConsole,
};

const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are ${Object.keys(PARTS).join(', ')}.`);
const chosen = names.length > 0 ? names : kinds.length > 0 ? ['warm', 'cold', 'stop'] : Object.keys(PARTS);

const release = await prepareMachine();
if (!sandboxes().includes('docker')) console.log(DOCKER_NOT_RUN);
if (kinds.length > 0) process.env.WORKMATE_TEST_SANDBOXES = kinds.join();
try {
  for (const name of chosen) {
    console.error(`Measuring: ${name}`);
    await PARTS[name]();
  }
} finally {
  release();
  console.log(`On ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  console.table(rows);
}
