import { setTimeout as sleep } from 'node:timers/promises';
import type { TenantDb, TenantTx } from '#libs/tenancy';
import type { AttachmentStore } from '../attachments.js';
import { isPassing, PlatformError } from '../channels/platform-error.js';
import type { Adapter, Posting } from '../channels/port.js';
import { literally, WORDS } from '../words.js';
import { cardAsMarkdown, notePosted } from './card.js';
import { addDelivery, type Delivery, type Progress } from './delivery.js';

const RENEWALS_PER_LEASE = 3;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 300_000;
const GIVE_UP_AFTER_MS = 24 * 3600_000;
/** After this many failures, a message that cannot be looked for is sent again regardless. */
const FAILURES_BEFORE_RISK = 6;
const OWN_FAULT = 'internal_error';
const OWN_FAULTS = 4;

/** Soon given up, as the room's later answers wait behind it. */
const ownFault = (failures: number): PlatformError =>
  new PlatformError(
    failures < OWN_FAULTS ? 'unclear' : 'rejected',
    OWN_FAULT,
    "Something went wrong inside Workmate. The operator's log has more.",
  );

/** Another sender has the delivery now. */
export class Superseded extends Error {}

/** Posts one delivery, message by message. Each step is stored before the next, so any process can go on from there. */
export class Courier {
  /** A post is under way, or has failed without saying whether it arrived. */
  private postedAt: Date | undefined;
  private readonly renewal: NodeJS.Timeout;
  /** By this process's clock, and never later than by the database's. */
  private heldUntil = 0;
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly delivery: Delivery,
    private readonly tenantId: string,
    private readonly leaseMs: number,
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
  ) {
    this.renewal = setInterval(
      () => void this.save(leaseMs, true).catch(() => undefined),
      leaseMs / RENEWALS_PER_LEASE,
    );
  }

  /** Resolves with how long its chat has to wait now. `stopping` ends it between two messages. */
  async deliver(adapter: Adapter, stopping: AbortSignal): Promise<number> {
    const { delivery } = this;
    for (let progress = delivery.progress ?? (await this.plan(adapter)); ;) {
      const current = progress;
      const left = await this.advance(adapter, current).catch(async (error: unknown) => {
        const plainer =
          error instanceof PlatformError && error.trouble === 'rejected' && (await this.plainer(adapter, current));
        if (!plainer) throw error;
        return plainer;
      });
      this.postedAt = undefined;
      Object.assign(delivery, { progress: left ?? null, doubtSince: null, failures: 0, problem: null });
      if (!left) delivery.status = 'sent';
      if (!left || stopping.aborted)
        return this.release(
          adapter.limits.paceMs,
          !left && 'isCard' in current ? (tx) => this.noteCard(tx) : undefined,
        );
      progress = left;
      await this.save(this.leaseMs, true);
      await sleep(adapter.limits.paceMs);
    }
  }

  /** Ends an attempt that failed: the delivery waits, or is given up. Resolves as {@link deliver} does. */
  fail(cause: unknown, settleMs = 0): Promise<number> {
    const { delivery } = this;
    if (!(cause instanceof PlatformError) && delivery.problem?.code !== OWN_FAULT) delivery.failures = 0;
    const error = cause instanceof PlatformError ? cause : ownFault(delivery.failures);
    const wasTold = delivery.problem?.code === error.code && delivery.failures === 0;
    if (error.trouble === 'unclear') delivery.doubtSince ??= this.postedAt ?? null;
    delivery.problem = error.problem;
    if (isPassing(error) && Date.now() - delivery.queuedAt.getTime() < GIVE_UP_AFTER_MS) {
      if (error.trouble === 'limited' && error.retryAfterMs > 0) return this.release(error.retryAfterMs);
      const pauseMs = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** delivery.failures++);
      return this.release(Math.max(pauseMs, this.postedAt ? settleMs : 0));
    }
    delivery.status = error.trouble === 'policy' ? 'refused' : 'failed';
    return this.release(0, wasTold ? undefined : (tx) => this.apologize(tx, error));
  }

  dispose(): void {
    clearInterval(this.renewal);
  }

  private async plan(adapter: Adapter): Promise<Progress> {
    const { file, text, fileName, card } = this.delivery;
    if (card) return { step: 0, isCard: true };
    if (fileName) return { step: 0, file: { name: fileName, form: 'file' } };
    if (file) return { step: 0, file: { name: file.name, form: file.imageType ? 'image' : 'file' } };
    const layout = await adapter.layOut(text ?? '');
    return layout ? { step: 0, layout } : this.textAsFile(0);
  }

  private async plainer(adapter: Adapter, progress: Progress): Promise<Progress | undefined> {
    const step = progress.step + 1;
    if ('file' in progress)
      return progress.file.form === 'image' ? { step, file: { ...progress.file, form: 'file' } } : undefined;
    const { card, text } = this.delivery;
    const layout = await ('layout' in progress
      ? adapter.simplify(progress.layout)
      : adapter.layOut(card ? cardAsMarkdown(card.content) : (text ?? '')));
    return layout ? { step, layout } : this.textAsFile(step);
  }

  private textAsFile(step: number): Progress {
    return { step, file: { name: WORDS[this.delivery.language].answerFile, form: 'file' } };
  }

  /** Posts the next message. Resolves with what is left, if anything. */
  private async advance(adapter: Adapter, progress: Progress): Promise<Progress | undefined> {
    const key = `${this.delivery.id}-${progress.step}`;
    if ('isCard' in progress) {
      if (this.delivery.card) await this.postOnce(adapter, { key, card: this.delivery.card.content });
      return undefined;
    }
    if ('layout' in progress) {
      const { form, parts } = progress.layout;
      const [blocks = [], ...rest] = parts;
      await this.postOnce(adapter, { key, form, blocks });
      return rest.length > 0 ? { step: progress.step + 1, layout: { form, parts: rest } } : undefined;
    }
    let { upload } = progress;
    if (!upload) {
      const { file, text } = this.delivery;
      upload = await adapter.upload(
        progress.file,
        file ? await this.store.read(this.tenantId, file.id) : Buffer.from(text ?? ''),
      );
      // Whatever an earlier attempt did, it had not posted a file that was not yet uploaded.
      Object.assign(this.delivery, { progress: { ...progress, upload }, doubtSince: null });
    }
    await this.postOnce(adapter, { key, file: progress.file, upload });
    return undefined;
  }

  private async postOnce(adapter: Adapter, posting: Posting): Promise<void> {
    const { delivery } = this;
    const earlier = delivery.doubtSince ? await this.trace(adapter, posting, delivery.doubtSince) : 'safe';
    if (typeof earlier === 'object') return void delivery.platformIds.push(earlier.id);
    if (earlier === 'unknown') delivery.possiblyDoubled = true;
    // If this process has stalled, the lease may have passed to someone who has posted meanwhile. It can stall after this too.
    await this.save(this.leaseMs, true);
    this.postedAt = new Date();
    const id = await adapter.post(delivery, posting, this.holdsLease).catch((error: unknown) => {
      // An upload is shared once, so its refusal may mean that an earlier attempt is about to show.
      const mayShow = 'file' in posting && delivery.doubtSince && delivery.failures < FAILURES_BEFORE_RISK / 2;
      if (!(mayShow && error instanceof PlatformError && error.trouble === 'rejected')) throw error;
      throw new PlatformError('unclear', error.code, error.message);
    });
    if (id) delivery.platformIds.push(id);
  }

  /** With time to spare, for a request to arrive before the next sender looks for it. */
  private readonly holdsLease = (): boolean => Date.now() < this.heldUntil - this.leaseMs / RENEWALS_PER_LEASE;

  private trace(adapter: Adapter, posting: Posting, since: Date): ReturnType<Adapter['trace']> {
    return adapter.trace(this.delivery, posting, since).catch((error: unknown) => {
      if (!(error instanceof PlatformError) || error.trouble === 'credentials' || error.trouble === 'limited')
        throw error;
      if (isPassing(error) && this.delivery.failures < FAILURES_BEFORE_RISK) throw error;
      return 'unknown';
    });
  }

  /** What arrived may be from an earlier attempt, and then the card is edited to be sure. */
  private async noteCard(tx: TenantTx): Promise<void> {
    const { card, platformIds, fence } = this.delivery;
    const platformId = platformIds.at(-1);
    if (card && platformId) await notePosted(tx, card.id, platformId, fence === 1 ? card.version : 0);
  }

  /** Where the room itself is out of reach, so is any word about that. */
  private async apologize(tx: TenantTx, { trouble }: PlatformError): Promise<void> {
    const { kind, card, language, conversationId, channelId, chat } = this.delivery;
    const fileName = this.delivery.file?.name ?? this.delivery.fileName;
    const couldBeHeard = trouble === 'policy' || trouble === 'rejected' || (trouble === 'scope' && fileName);
    if (kind === 'apology' || !couldBeHeard || (card && card.content.tone !== 'asking')) return;
    const words = WORDS[language];
    const lost = card ? words.cardLost : trouble === 'policy' ? words.refused : words.answerLost;
    const text = fileName ? words.fileLost(literally(fileName)) : lost;
    await addDelivery(tx, { id: conversationId, channelId, chat }, this.delivery, { kind: 'apology', text });
  }

  private async release(pauseMs: number, also?: (tx: TenantTx) => Promise<void>): Promise<number> {
    this.dispose();
    await this.save(pauseMs, false, also);
    return pauseMs;
  }

  /** While `isWorking`, a post may be under way at any moment, so what is stored is doubt. */
  private save(holdMs: number, isWorking: boolean, also?: (tx: TenantTx) => Promise<void>): Promise<void> {
    const write = async (tx: TenantTx): Promise<void> => {
      const { id, fence, status, progress, platformIds, failures, doubtSince, possiblyDoubled, problem } =
        this.delivery;
      const held = await tx.rows(
        `update delivery set held_until = now() + $3 * interval '1 millisecond', status = $4, progress = $5, platform_ids = $6,
           failures = $7, doubt_since = $8, possibly_doubled = $9, problem = $10
         where id = $1 and fence = $2 returning 1`,
        [
          id,
          fence,
          holdMs,
          status,
          progress && JSON.stringify(progress),
          platformIds,
          failures,
          doubtSince ?? (isWorking ? (this.postedAt ?? new Date()) : null),
          possiblyDoubled,
          problem && JSON.stringify(problem),
        ],
      );
      if (held.length === 0) throw new Superseded();
      await also?.(tx);
    };
    const written = this.lastWrite.then(async () => {
      const askedAt = Date.now();
      await this.db.run(this.tenantId, write);
      this.heldUntil = askedAt + holdMs;
    });
    this.lastWrite = written.catch(() => undefined);
    return written;
  }
}
