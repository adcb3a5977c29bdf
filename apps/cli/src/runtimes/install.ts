import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { NPM_FLAGS, succeeds } from '#launcher/programs.js';
import { KNOWN_PROFILES, type KnownProfile, knownProfile, pinsOf, RECEIPT, receiptFor } from '#libs/runtimes';

export function profileNamed(name: string): KnownProfile {
  const profile = knownProfile(name);
  if (profile) return profile;
  throw new InvalidArgumentError(
    `There is no runtime "${name}". These are: ${KNOWN_PROFILES.map((each) => each.name).join(', ')}.`,
  );
}

/** What was there stays until the new one is whole. `target` has npm's options for another machine than this. */
export function installInto(runtimesFolder: string, profile: KnownProfile, target: string[] = []): void {
  const [folder, partial] = [join(runtimesFolder, profile.name), join(runtimesFolder, `.${profile.name}.part`)];
  if (existsSync(join(folder, 'runtime.json')))
    throw new Error(`${folder} holds a runtime of your own with that name. Move it away first.`);
  try {
    mkdirSync(partial, { recursive: true });
    writeFileSync(join(partial, 'package.json'), '{}\n');
    // Packages' scripts would run outside any sandbox, with the rights of whoever holds the master key.
    const args = ['install', '--prefix', partial, '--save-exact', ...NPM_FLAGS, ...target, ...pinsOf(profile)];
    if (!succeeds('npm', args, partial))
      throw new Error(`npm could not install ${pinsOf(profile).join(' and ')}; its output is above.`);
    for (const path of profile.leftByInstall ?? []) rmSync(join(partial, 'node_modules', path), { force: true });
    writeFileSync(join(partial, RECEIPT), receiptFor(profile));
    // Agents run as other users.
    if (!succeeds('chmod', ['-R', 'a+rX', runtimesFolder]))
      throw new Error(`${runtimesFolder} could not be made readable.`);
    rmSync(folder, { recursive: true, force: true });
    renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
