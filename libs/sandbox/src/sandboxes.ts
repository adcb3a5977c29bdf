import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import { CodedError } from '#libs/foundation';
import { emptyFolder, RunnerError } from '#libs/runner-protocol';
import { Desk, WIPE_TIMEOUT_MS } from './desk.js';
import { type Place, type Sandbox, type SandboxDriver, USUAL_FOLDERS } from './driver.js';

const BEGIN_TIMEOUT_MS = 60_000;
const RETIRE_TIMEOUT_MS = 5000;
/** A runtime has to get as far as its turn being stopped in plain words. */
const LEAST_FILE_LIMIT = 256 * 2 ** 20;

/** Below those of conversations. */
const ASIDE_UID = 1000;

export interface Seat extends Place {
  uid: number;
  fence: number;
  /** What the runtime must not find in its checkout. */
  hidden?: string[];
}

type Visit<Result> = (sandbox: Sandbox, release: () => void) => Promise<Result>;

interface Entry {
  tenantId: string;
  sandbox: Promise<Sandbox>;
  turns: number;
  image: Place['image'];
  /** Its agent's context is needed between two turns. */
  isScratch: boolean;
}

/** This worker's links. They stay open between turns, as opening one takes longer than a warm turn does. */
export class Sandboxes implements OnApplicationShutdown {
  private readonly logger = new Logger(Sandboxes.name);
  /** Least recently used first. */
  private readonly entries = new Map<string, Entry>();
  private readonly retiring = new Map<string, Promise<void>>();

  constructor(
    private readonly driver: SandboxDriver,
    private readonly maxIdle: number,
  ) {}

  /** A pod can take minutes to start. After `giveUp` it goes on starting, for the next turn. */
  take(seat: Seat, giveUp?: AbortSignal, notBefore: Promise<void> = Promise.resolve()): Promise<Desk> {
    return new Promise((resolve, reject) => {
      giveUp?.throwIfAborted();
      giveUp?.addEventListener('abort', () => reject(giveUp.reason as Error));
      notBefore
        .then(() => this.begin(seat))
        .then((desk) => (giveUp?.aborted ? desk.release(null) : resolve(desk)), reject);
    });
  }

  /** Between turns. Resolves with nothing where a turn has the desk, or an agent is warm there. */
  async takeIfCold(seat: Seat): Promise<Desk | undefined> {
    await this.driver.vet?.();
    return this.visit(seat, (sandbox, release) =>
      this.sit(sandbox, seat, release, true).catch((error: unknown) => {
        if (!(error instanceof RunnerError) || error.code === 'link_lost') throw error;
        release();
        return undefined;
      }),
    );
  }

  /** Whether the place answers just now. Its link stays open, for the turn that follows. */
  answers(place: Place): Promise<boolean> {
    return this.visit(place, async ({ link }, release) => {
      await link.ping();
      release();
      return true;
    }).catch(() => false);
  }

  /** Empties a conversation's desk, with all that its runtime has stored. False if a turn has its desk. */
  wipe({ uid, ...place }: Omit<Seat, 'fence'>): Promise<boolean> {
    const key = this.keyOf(place);
    const wasOpen = this.entries.has(key);
    return this.visit(place, async ({ link, approvedFolder }, release) => {
      const { conversationId } = place;
      const { wiped } = await link.call('wipe', { conversationId, uid }, AbortSignal.timeout(WIPE_TIMEOUT_MS));
      const entry = this.entries.get(key);
      if (entry?.turns === 1) {
        if (wiped && approvedFolder) await emptyFolder(approvedFolder);
        // A sandbox for this conversation alone has nothing left to keep warm, and would push out one that has.
        if (!wasOpen && key === conversationId && entry.turns === 1) this.retire(key, entry);
      }
      release();
      return wiped;
    });
  }

  /** For a place with a `scratchId`. What an earlier use of that id has left goes first, and nothing stays afterwards. */
  async inScratch<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
    if (this.driver.isUnconfined)
      throw new CodedError(
        'no_scratch_sandbox',
        'A replay needs a sandbox of its own, and this Workmate runs with none.',
      );
    return this.discarding(place, work);
  }

  /** An empty desk for work that is no turn's, in a scratch sandbox. An `id` serves one piece of work at a time. */
  aside<Result>(
    { id, ...tenant }: Pick<Place, 'tenantId' | 'image'> & { id: string },
    signal: AbortSignal,
    work: (desk: Desk) => Promise<Result>,
  ): Promise<Result> {
    const seat = { ...tenant, conversationId: id, scratchId: id, concurrentTurns: 1, uid: ASIDE_UID, fence: 1 };
    const use = async (): Promise<Result> => {
      const desk = await this.take(seat, signal);
      return work(desk).finally(() => desk.release(null));
    };
    return this.discarding(seat, use);
  }

  count(): { busy: number; idle: number } {
    const busy = [...this.entries.values()].filter(({ turns }) => turns > 0).length;
    return { busy, idle: this.entries.size - busy };
  }

  measure(tenantId: string): Promise<Map<string, number>> {
    return this.driver.measure(tenantId);
  }

  /** Stops the runners that this worker has for a tenant. */
  async evict(tenantId: string): Promise<void> {
    for (const [key, entry] of this.entries) if (entry.tenantId === tenantId) this.retire(key, entry);
    await Promise.all(this.retiring.values());
  }

  /** For good, with its desks. */
  async remove(tenantId: string): Promise<void> {
    await this.evict(tenantId);
    await this.driver.remove?.(tenantId);
  }

  async onApplicationShutdown(): Promise<void> {
    for (const [key, entry] of this.entries) this.retire(key, entry);
    await Promise.all(this.retiring.values());
  }

  private async discarding<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
    const discard = async (): Promise<void> => {
      const key = this.keyOf(place);
      const entry = this.entries.get(key);
      if (entry) this.retire(key, entry);
      await this.retiring.get(key);
      await this.driver.discard(place);
    };
    await discard();
    return work().finally(() =>
      discard().catch((err: unknown) => this.logger.warn({ err }, 'a scratch sandbox could not be removed')),
    );
  }

  private keyOf(place: Place): string {
    return place.scratchId ?? place.elsewhere?.key ?? this.driver.keyOf(place);
  }

  private async begin(seat: Seat): Promise<Desk> {
    try {
      if (!seat.elsewhere) await this.driver.vet?.();
      return await this.visit(seat, (sandbox, release) => this.sit(sandbox, seat, release, false));
    } catch (error) {
      if (error instanceof CodedError) throw error;
      // No one's words have reached the sandbox yet, so this is one message that the log may hold.
      this.logger.error({ tenantId: seat.tenantId, reason: String(error) }, 'a sandbox could not be started');
      throw new CodedError(
        'sandbox_unavailable',
        "The bot's sandbox could not be started. Try again; if this goes on, tell the operator.",
        { cause: error },
      );
    }
  }

  private async sit(sandbox: Sandbox, seat: Seat, release: () => void, isAhead: boolean): Promise<Desk> {
    const turn = { conversationId: seat.conversationId, fence: seat.fence };
    const maxFileBytes = seat.storageLimit === undefined ? undefined : Math.max(LEAST_FILE_LIMIT, seat.storageLimit);
    const found = await sandbox.link.call(
      'begin',
      { ...turn, uid: seat.uid, maxFileBytes, hidden: seat.hidden, isAhead },
      AbortSignal.timeout(BEGIN_TIMEOUT_MS),
    );
    return new Desk(sandbox, turn, found, this.driver.folders ?? USUAL_FOLDERS, release);
  }

  /** `work` keeps the sandbox open until it calls `release`, or fails. */
  private visit<Result>(place: Place, work: Visit<Result>): Promise<Result> {
    return this.visitOnce(place, work).catch((error: unknown) => {
      // An idle runner exits by itself, and may have been doing so just now.
      if (error instanceof RunnerError && error.code === 'link_lost') return this.visitOnce(place, work);
      throw error;
    });
  }

  private async visitOnce<Result>(place: Place, work: Visit<Result>): Promise<Result> {
    const key = this.keyOf(place);
    const open = this.entries.get(key);
    if (open?.turns === 0 && place.image !== undefined && (open.image ?? null) !== place.image) this.retire(key, open);
    const entry = this.entries.get(key) ?? this.open(key, place);
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.turns++;
    const release = (): void => {
      entry.turns--;
      this.retireSurplus();
    };
    try {
      return await work(await entry.sandbox, release);
    } catch (error) {
      // Other turns may be using a link that only this one has trouble with.
      if (entry.turns === 1 || (error instanceof RunnerError && error.code === 'link_lost')) this.retire(key, entry);
      release();
      throw error;
    }
  }

  private open(key: string, place: Place): Entry {
    const sandbox = Promise.resolve(this.retiring.get(key)).then(() => this.openInTime(place));
    const entry = {
      tenantId: place.tenantId,
      sandbox,
      turns: 0,
      image: place.image,
      isScratch: place.scratchId !== undefined,
    };
    const forget = (): void => {
      if (this.entries.get(key) === entry) this.entries.delete(key);
    };
    void sandbox.then(({ link }) => link.closed).then(forget, forget);
    return entry;
  }

  private openInTime(place: Place): Promise<Sandbox> {
    return new Promise((resolve, reject) => {
      const opening = place.elsewhere?.open() ?? this.driver.open(place);
      const timer = setTimeout(() => {
        reject(new Error('The sandbox did not start in time.'));
        opening.then(({ link }) => link.close(), reject);
      }, this.driver.patienceMs ?? BEGIN_TIMEOUT_MS);
      void opening.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  private retireSurplus(): void {
    const idle = [...this.entries].filter(([, entry]) => entry.turns === 0 && !entry.isScratch);
    for (const [key, entry] of idle.slice(0, -this.maxIdle)) this.retire(key, entry);
  }

  /** The runner stays if another worker has a turn there. */
  private retire(key: string, entry: Entry): void {
    if (this.entries.get(key) !== entry) return;
    this.entries.delete(key);
    const retired = entry.sandbox
      .then(async (sandbox) => {
        const answer = await sandbox.link
          .call('retire', {}, AbortSignal.timeout(RETIRE_TIMEOUT_MS))
          .finally(() => sandbox.link.close());
        if (answer.retired)
          await Promise.race([
            sandbox.stopped(),
            new Promise((resolve) => setTimeout(resolve, RETIRE_TIMEOUT_MS).unref()),
          ]);
      })
      .catch(() => undefined)
      .finally(() => this.retiring.get(key) === retired && this.retiring.delete(key));
    this.retiring.set(key, retired);
  }
}
