import { Injectable } from '@nestjs/common';
import { Notifications } from '#libs/foundation';
import { filledByTurn, Storage, usedBytes } from '#libs/storage';
import { TenantDb } from '#libs/tenancy';
import type { Workplace } from '../running/workplace.js';

const LOOK_EVERY_MS = 1000;
/** Others write to the same disk, and a tenant with no room left would be measured for each of their bytes. */
const LEAST_DROP_BYTES = 2 ** 20;

/** Notified when a turn has to stop, as its desk does not fit. */
export const overLimitTopic = (turnId: string): string => `over limit ${turnId}`;

/**
 * Stops a turn that fills the disk. Measuring walks every file, and so is rare; the disk's free space costs nothing to read,
 * and says when a measurement cannot wait.
 */
@Injectable()
export class StorageWatch {
  constructor(
    private readonly db: TenantDb,
    private readonly storage: Storage,
    private readonly notifications: Notifications,
  ) {}

  /** Until `work` has settled. */
  async during<Result>({ claim, desk, watchdog }: Workplace, work: () => Promise<Result>): Promise<Result> {
    const { tenant, turn, storage: use } = claim;
    const room = Math.max(LEAST_DROP_BYTES, use.limit - usedBytes(use));
    let mostFree = 0;
    const compare = async (): Promise<void> => {
      const free = await desk.freeBytes();
      mostFree = Math.max(mostFree, free);
      if (mostFree - free <= room) return;
      // The tenant may be just under its limit now, so a tenth of the room is enough for the next measurement.
      mostFree = free + room - Math.max(LEAST_DROP_BYTES, room / 10);
      await this.db.run(tenant.id, (tx) => this.storage.measureWithin(tx, 0));
    };
    // One that fails is made up for by the next, or by the regular measurement.
    const look = (): void => void compare().catch(() => undefined);
    look();
    const timer = setInterval(look, LOOK_EVERY_MS);
    const stopListening = this.notifications.on(overLimitTopic(turn.id), () => {
      if (watchdog.signal.aborted) return;
      desk.isOverLimit = true;
      watchdog.stop(filledByTurn(use));
    });
    try {
      return await work();
    } finally {
      stopListening();
      clearInterval(timer);
      if (turn.hasActed) look();
    }
  }
}
