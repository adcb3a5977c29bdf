import { join, resolve } from 'node:path';
import { KNOWN_PROFILES, pinsOf, standingOf } from '#libs/runtimes';
import { pathOf } from '../start/data-folder.js';
import { installInto, profileNamed } from './install.js';

const STANDINGS = {
  bundled: 'comes with Workmate',
  installed: 'installed',
  outdated: 'at another version; install it again',
  missing: 'not installed',
};

export function listRuntimes({ data }: { data?: string }): void {
  const folder = process.env.WORKMATE_IMAGE_RUNTIMES ?? join(pathOf(data), 'runtimes');
  for (const profile of KNOWN_PROFILES)
    console.log(`${profile.name.padEnd(18)}${profile.title.padEnd(20)}${STANDINGS[standingOf(profile, folder)]}`);
}

export function installRuntime(name: string, { data, into }: { data?: string; into?: string }): void {
  const profile = profileNamed(name);
  if (profile.bundle) return console.log(`${profile.title} comes with Workmate, and needs no installing.`);
  if (process.env.WORKMATE_IMAGE_RUNTIMES && !into)
    throw new Error('Here runtimes are part of the images. See "npm run images -- --help".');
  const folder = into ? resolve(into) : join(pathOf(data), 'runtimes');
  if (standingOf(profile, folder) !== 'installed') installInto(folder, profile);
  console.log(`${profile.title} is installed in ${folder} (${pinsOf(profile).join(', ')}).`);
  if (!profile.isFree) console.log("It is not freely licensed: its maker's terms apply to you.");
}
