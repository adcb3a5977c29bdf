/** How Node is started for the API and the worker, which would otherwise keep hundreds of megabytes after a busy minute. */
export const LEAN_NODE = {
  flags: [
    // On a large machine V8 lets its space for new objects grow to 128 MB, and may never give that back.
    '--max-semi-space-size=4',
    // There it also lets the rest of the heap grow to four times what is in use, before it collects.
    '--heap-growing-percent=25',
  ],
  // Otherwise each of Node's threads keeps memory of its own that it has freed.
  env: { MALLOC_ARENA_MAX: '2' },
};
