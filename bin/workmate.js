#!/usr/bin/env node
// Everything under bin/ is plain JavaScript on built-in modules: it has to run on an old Node, before any install.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ensureBuilt, fromRoot } from './launcher/checkout.js';
import { launch } from './launcher/launch.js';

await launch(async () => {
  const main = fromRoot('dist/apps/cli/src/main.js');
  // Any other command may run beside a server, which must not have its files rebuilt under it.
  if (process.argv[2] === 'start' || !existsSync(main)) ensureBuilt();
  if (!existsSync(main))
    throw new Error('This package is not built. Install it from git without --ignore-scripts, or from a tarball.');
  await import(pathToFileURL(main).href);
});
