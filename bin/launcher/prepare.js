// The one script that npm runs for a package from a git URL. It also runs at each `npm ci` and `npm install` in a
// checkout, where it must do nothing: a build installs packages itself, and waits for the first command that needs it.
import { ensureBuilt } from './checkout.js';
import { launch } from './launch.js';

const isBeingFetched = Boolean(process.env.npm_package_resolved);
if (isBeingFetched) await launch(() => Promise.resolve(ensureBuilt()));
