import { join } from 'node:path';
import { stateFolder } from '../../bin/launcher/programs.js';
import { prepareMachine } from './machine.js';

export default async function setUp() {
  // The suites start the same programs hundreds of times.
  process.env.NODE_COMPILE_CACHE ??= join(stateFolder(), 'test-compile-cache');
  globalThis.releaseMachine = await prepareMachine();
}
