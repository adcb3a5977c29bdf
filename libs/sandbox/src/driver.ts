import { join } from 'node:path';
import { type Config, packageFile } from '#libs/foundation';
import type { Link } from '#libs/runner-protocol';

/** Whose sandbox is wanted. */
export interface Place {
  tenantId: string;
  conversationId: string;
  /** How many turns the tenant may run at once. */
  concurrentTurns: number;
  /** The tenant's, in bytes. No single file can grow beyond it, however fast it is written. */
  storageLimit?: number;
  /** The tenant's own, or null for the usual one. Without it, whichever is running will do. */
  image?: string | null;
  /** Names a sandbox of its own, in which the conversation's desk is empty and has the same path. */
  scratchId?: string;
  /** Set where the desk is in no sandbox of this installation's. Places with the same key share a link. */
  elsewhere?: { key: string; open(): Promise<Sandbox> } | undefined;
}

export interface Sandbox {
  link: Link;
  /** Set where runner and agent share a uid: then the host writes the approved copy, into a folder that is mounted read-only. */
  approvedFolder?: string;
  /** Resolves when the runner is gone. */
  stopped(): Promise<unknown>;
}

/** A driver only starts a runner, opens a link to it, and measures its disk. Everything else is the same in every kind of sandbox. */
export interface SandboxDriver {
  /** Where the runtimes are, as seen from inside, if not at their usual places. */
  readonly folders?: Folders;
  /** Its desks are plain folders, so a scratch one cannot have a conversation's path. */
  readonly isUnconfined?: boolean;
  /** How long `open` may take, if not a minute. */
  readonly patienceMs?: number;
  /** Throws if no tenant's work may run just now. */
  vet?(): Promise<void>;
  /** Places with the same key share a runner. */
  keyOf(place: Place): string;
  open(place: Place): Promise<Sandbox>;
  /** The sizes of a tenant's desks in bytes, by conversation. It needs no runner, and no agent can disturb it. */
  measure(tenantId: string): Promise<Map<string, number>>;
  /** Removes a scratch sandbox with its files, if it is there. */
  discard(place: Place): Promise<void>;
  /** Removes what it keeps for a tenant outside the data folder. If that fails, it can be tried again. */
  remove?(tenantId: string): Promise<void>;
}

/** Programs that every sandbox has on its PATH: the name, and the file on the host. */
export type Programs = Record<string, string>;

export const INSIDE = { kit: '/opt/workmate', runtimes: '/opt/runtimes', desks: '/data' } as const;

/** Of the runtimes that come with Workmate, and of the others. */
export interface Folders {
  kitFolder: string;
  runtimesFolder: string;
}

export const USUAL_FOLDERS: Folders = { kitFolder: `${INSIDE.kit}/agents`, runtimesFolder: INSIDE.runtimes };

export const HOST_KIT = packageFile('dist/sandbox/agents');

export const RUNNER_FILES = {
  'runner.mjs': packageFile('dist/sandbox/runner.mjs'),
  'bridge.mjs': packageFile('dist/sandbox/bridge.mjs'),
};

/** What the sandbox image's Dockerfile copies in. */
export const TOOLBOX_FILES = {
  'debian.sh': packageFile('deploy/toolbox/debian.sh'),
  'default_font.py': packageFile('deploy/toolbox/default_font.py'),
};

export function hostRuntimesFolder(config: Pick<Config, 'dataFolder'> & Partial<Pick<Config, 'sandbox'>>): string {
  return config.sandbox?.imageRuntimes ?? join(config.dataFolder, 'runtimes');
}
