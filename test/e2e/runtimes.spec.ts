import { KNOWN_PROFILES } from '#libs/runtimes';
import { conformance } from '../runtimes/conformance.js';
import { useOpenWorld } from '../support/outside.js';

const { world } = useOpenWorld('bubblewrap');

describe.each(KNOWN_PROFILES.filter(({ bundle }) => bundle).map(({ name }) => name))('%s', (runtime) => {
  conformance(runtime, world);
});
