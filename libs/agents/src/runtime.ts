import type { Profile, Tier } from '#libs/runtimes';
import type { Place } from '#libs/sandbox';
import type { TenantTx } from '#libs/tenancy';

/** A person's machine, on which an agent runs. */
export interface Machine {
  ownerId: string;
  ownerName: string;
  /** Others may set it to work too. */
  isShared: boolean;
  /** The widest that its owner allows. */
  tier: Tier;
  place: NonNullable<Place['elsewhere']>;
  /** Resolves with when it was last there, or with nothing if it has come back since it was found. Until `tx` ends, it cannot. */
  awaySince(tx: TenantTx): Promise<Date | undefined>;
}

/** A profile, as this installation can run it. */
export interface Runtime extends Profile {
  machine?: Machine;
  /** Where the agent listens, if it is not started by Workmate. */
  address?: { host: string; port: number; cwd: string };
  /** The slugs of the tenants that may use it, if not all may. */
  tenants?: string[] | undefined;
  /** Its model calls do not pass the gateway. */
  isUnmetered?: boolean;
}

/** Knows the runtimes that belong to single bots. */
export interface RuntimeSource {
  claims(name: string): boolean;
  of(tx: TenantTx, botId: string): Promise<Runtime[]>;
}
