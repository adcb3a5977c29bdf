#!/usr/bin/env node
// Everything under bin/ is plain JavaScript on built-in modules: it has to run on an old Node, before any install.
import { ensureBuilt, fromRoot } from './launcher/checkout.js';
import { launch } from './launcher/launch.js';
import { pathToFileURL } from 'node:url';

await launch(async () => {
  ensureBuilt();
  await import(pathToFileURL(fromRoot('dist/apps/cli/src/main.js')).href);
});
