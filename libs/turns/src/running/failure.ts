import { statfs } from 'node:fs/promises';
import { Inject, Injectable, Logger } from '@nestjs/common';
import { BudgetExceeded } from '#libs/billing';
import { CodedError, CONFIG, type Config, isOutOfResources, Outage } from '#libs/foundation';
import { RunnerError } from '#libs/runner-protocol';
import type { Ending } from '../turn.js';
import type { Claim } from './claim.js';
import { CutOff, Stopped } from './lease.js';
import { approachTo } from './recovery.js';

const FULL_BELOW_BYTES = 2 ** 20;
/** How agents and git take a write that fails. None of them says that the disk is full in a way that code can read. */
const SIGNS_OF_A_FULL_DISK = ['agent_error', 'agent_crashed', 'sandbox_unavailable', 'work_rejected'];

const OUTAGE = {
  code: 'outage',
  message: "Workmate's database or disk failed during the work. Ask again; if this goes on, tell the operator.",
};

/** Decides what an error means for a turn: an ending, or another attempt. */
@Injectable()
export class Failures {
  private readonly logger = new Logger(Failures.name);

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  /** Throws where the turn is to be taken up again: at once after a {@link CutOff}, and otherwise after its lease. */
  async resultOf({ turn, approach, mask }: Claim, error: unknown): Promise<Ending['result']> {
    if (error instanceof CutOff) throw error;
    if (error instanceof Stopped) return { cancelled: true };
    if (error instanceof RunnerError && error.code !== 'command_failed' && approach !== 'give_up')
      throw new CutOff('The sandbox was lost.', { cause: error });
    const isOutage = await this.isOutage(error);
    if (isOutage && approachTo(turn) !== 'give_up') throw error instanceof Outage ? error : new Outage(error);
    // The trouble may be this worker's own: one whose pod has just been deleted has lost its rights in the cluster.
    if (error instanceof CodedError && error.code === 'sandbox_unavailable' && turn.attempts === 1) throw error;
    if (!(error instanceof CodedError) || error.cause)
      this.logger.error({ err: error, turnId: turn.id }, 'a turn failed');
    if (isOutage) return { error: OUTAGE };
    if (error instanceof BudgetExceeded)
      return { error: { code: error.code, message: error.message }, shortfall: error.shortfall };
    if (error instanceof CodedError) return { error: { code: error.code, message: mask.text(error.message) } };
    return {
      error: {
        code: 'internal_error',
        message: `Something went wrong inside Workmate. The operator's log has more, under the turn ${turn.id}.`,
      },
    };
  }

  private async isOutage(error: unknown): Promise<boolean> {
    if (error instanceof Outage || isOutOfResources(error)) return true;
    if (error instanceof CodedError && !SIGNS_OF_A_FULL_DISK.includes(error.code)) return false;
    const { bavail, bsize } = await statfs(this.config.dataFolder);
    return bavail * bsize < FULL_BELOW_BYTES;
  }
}
