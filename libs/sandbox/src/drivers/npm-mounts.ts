import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { INSIDE } from '../driver.js';

/** Bubblewrap's arguments for the npm that came with this Node, which lies outside /usr under nvm or conda. */
export function npmMounts(): string[] {
  const folder = join(dirname(realpathSync(process.execPath)), '../lib/node_modules/npm');
  if (!existsSync(folder)) return [];
  const inside = `${INSIDE.kit}/npm`;
  const links = ['npm', 'npx'].flatMap((name) => [
    '--symlink',
    `${inside}/bin/${name}-cli.js`,
    `${INSIDE.kit}/bin/${name}`,
  ]);
  return ['--ro-bind', folder, inside, ...links];
}
