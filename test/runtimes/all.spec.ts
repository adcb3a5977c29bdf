import { useOpenWorld } from '../support/outside.js';
import { conformance } from './conformance.js';

describe.each(process.env.WORKMATE_TEST_RUNTIMES.split(','))('%s', (runtime) => {
  const { world } = useOpenWorld('bubblewrap', { WORKMATE_IMAGE_RUNTIMES: process.env.WORKMATE_TEST_RUNTIMES_FOLDER });
  conformance(runtime, world);
});
