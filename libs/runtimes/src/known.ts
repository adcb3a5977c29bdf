import type { KnownProfile, Profile } from './profile.js';
import { claudeCode } from './profiles/claude-code.js';
import { codex } from './profiles/codex.js';
import { copilot } from './profiles/copilot.js';
import { deepSeekHarness } from './profiles/deepseek-harness.js';
import { openClaw } from './profiles/openclaw.js';
import { openCode } from './profiles/opencode.js';
import { pi } from './profiles/pi.js';

export const KNOWN_PROFILES: KnownProfile[] = [openCode, pi, claudeCode, codex, copilot, deepSeekHarness, openClaw];

export const DEFAULT_RUNTIME = openCode.name;

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

/** By its name, its title or its program, however they are spelled. */
export function knownProfile(name: string): KnownProfile | undefined {
  return KNOWN_PROFILES.find((each) => [each.name, each.title, each.local.sign].map(plain).includes(plain(name)));
}

/** The same agent, with its owner's login and model. */
export function withOwnLogin({ local, modelOption: _modelOption, ...profile }: KnownProfile): Profile {
  return { ...profile, instructions: 'prompt', launch: (context) => ({ ...local.launch(context), isOwners: true }) };
}

/** As `npm install` takes them. */
export function pinsOf({ packages }: KnownProfile): string[] {
  return Object.entries(packages).map(([name, version]) => `${name}@${version}`);
}
