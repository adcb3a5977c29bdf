import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinsOf } from './known.js';
import type { KnownProfile } from './profile.js';

/** In the folder of a runtime that Workmate has installed. It is written last, and lists the packages. */
export const RECEIPT = 'installed.txt';

export const receiptFor = (profile: KnownProfile): string => `${pinsOf(profile).join('\n')}\n`;

export function standingOf(
  profile: KnownProfile,
  runtimesFolder: string,
): 'bundled' | 'installed' | 'outdated' | 'missing' {
  if (profile.bundle) return 'bundled';
  const receipt = join(runtimesFolder, profile.name, RECEIPT);
  if (!existsSync(receipt)) return 'missing';
  return readFileSync(receipt, 'utf8') === receiptFor(profile) ? 'installed' : 'outdated';
}
