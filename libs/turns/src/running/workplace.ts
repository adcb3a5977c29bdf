import type { LogWriter } from '#libs/audit';
import type { AgentTool, TurnGateway } from '#libs/gateway';
import type { Desk } from '#libs/sandbox';
import type { Renewals } from '../afterwards/renewals.js';
import type { Asker } from './asker.js';
import type { Claim } from './claim.js';
import type { Footing } from './footing.js';
import type { Material } from './material.js';
import type { Reach } from './reach.js';
import type { SecretFiles } from './secrecy.js';
import type { Watchdog } from './watchdog.js';

/** What an attempt at a turn has once it sits at its desk. */
export interface Workplace extends Footing {
  claim: Claim;
  material: Material;
  /** What a new session is told in place of the approved copy. */
  instructions: string[];
  desk: Desk;
  gateway: TurnGateway;
  tools: AgentTool[];
  /** What other libraries have to say with the request. */
  notes: string[];
  log: LogWriter;
  watchdog: Watchdog;
  asker: Asker;
  reach: Reach;
  renewals: Renewals;
  secretFiles: SecretFiles;
}
