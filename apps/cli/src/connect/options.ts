import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { z } from 'zod';
import { Description, KNOWN_PROFILES, type KnownProfile, knownProfile, pinsOf, Tier } from '#libs/runtimes';

export interface ConnectOptions {
  agent?: string;
  command?: string;
  asksFirst?: boolean;
  tier?: string;
  folder?: string;
  login?: string;
  sandbox?: string;
  image?: string;
  service?: boolean;
  name?: string;
  forget?: boolean;
}

/** What the owner has chosen. It stays on their machine, and the server is told only its description. */
export const Choice = z.object({
  description: Description,
  command: z.string().optional(),
  folder: z.string().optional(),
  image: z.string().optional(),
});
export type Choice = z.infer<typeof Choice>;

const DEFAULT_IMAGE = 'node:24-bookworm';

const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));

function oneOf<Value extends string>(option: string, typed: string, values: readonly Value[]): Value {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const value = values.find((each) => plain(each) === plain(typed));
  if (!value) throw new Error(`${option} can be ${values.join(', ')}, and not "${typed}".`);
  return value;
}

function agentOf(name: string | undefined, isContained: boolean): KnownProfile {
  const names = (profiles: KnownProfile[]): string => profiles.map((each) => each.name).join(', ');
  const others = 'Any other that speaks ACP can be named with --command.';
  const found = name
    ? [knownProfile(name)].filter((each) => !!each)
    : KNOWN_PROFILES.filter(({ local }) => isOnPath(local.sign));
  const [profile] = found;
  if (!profile)
    throw new Error(
      name
        ? `There is no agent "${name}". Workmate knows ${names(KNOWN_PROFILES)}. ${others}`
        : `No agent is installed here. Install one of ${names(KNOWN_PROFILES)}. ${others}`,
    );
  if (found.length > 1) throw new Error(`These agents are installed: ${names(found)}. Choose one with --agent.`);
  const { program } = profile.local;
  if (program && !isContained && !isOnPath(program))
    throw new Error(
      `${profile.title} needs "${program}" on the PATH. Install it with: npm install --global ${pinsOf(profile).join(' ')}`,
    );
  return profile;
}

function folderOf(typed: string): string {
  const path = resolve(typed.replace(/^~(?=\/|$)/, homedir()));
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${path}.`);
  return realpathSync(path);
}

export function choiceOf({ agent, command, asksFirst, folder, image, ...typed }: ConnectOptions): Choice {
  if (agent && command) throw new Error('Give --agent or --command, and not both.');
  const isContained = oneOf('--sandbox', typed.sandbox ?? 'none', ['none', 'docker']) === 'docker';
  if (image && !isContained) throw new Error('--image goes with --sandbox docker.');
  const login = oneOf('--login', typed.login ?? (isContained ? 'gateway' : 'own'), ['own', 'gateway']);
  if (isContained && login === 'own')
    throw new Error('A container sees neither your login nor the network. With --sandbox docker, use --login gateway.');
  const tier = oneOf('--tier', typed.tier ?? 'allowlist', Tier.options);
  const profile = command?.trim() ? undefined : agentOf(agent, isContained);
  const asks = profile ? profile.tiers.length > 1 : asksFirst === true;
  if (!asks && tier !== 'auto')
    throw new Error(
      profile
        ? `${profile.title} does not ask before each act, so it cannot keep to the tier "${tier}". If it may do anything unasked, add --tier auto.`
        : `The tier "${tier}" holds only if the agent asks before it acts. If it does, add --asks-first. If it may do anything unasked, add --tier auto.`,
    );
  // Only the program's name, as the rest of a command line may hold a key.
  const program = command
    ?.split(/\s+/)
    .find((word) => word && !word.includes('='))
    ?.split('/')
    .at(-1);
  const place = folder ? 'folder' : 'workspace';
  return {
    description: {
      machine: hostname(),
      agent: profile?.name ?? program ?? 'agent',
      isKnown: !!profile,
      tier,
      asks,
      login,
      place,
      isContained,
    },
    command: profile ? undefined : command,
    folder: folder && folderOf(folder),
    image: isContained ? (image ?? DEFAULT_IMAGE) : undefined,
  };
}
