// The one script that npm runs for a package from a git URL. It also runs at each `npm ci` and `npm install` in a
// checkout, where it must do nothing: there the build waits for the first command that needs it.
import { existsSync } from 'node:fs';
import { build, ensureBuilt, fromRoot } from './checkout.js';
import { launch } from './launch.js';

const isBeingFetched = Boolean(process.env.npm_package_resolved);
// npm has installed the packages into its clone, unless the install is a global one.
const hasPackages = existsSync(fromRoot('node_modules/.bin/vite'));
if (isBeingFetched) await launch(async () => (hasPackages ? build() : ensureBuilt()));
