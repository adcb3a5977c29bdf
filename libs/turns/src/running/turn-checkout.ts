import type { Desk } from '#libs/sandbox';
import type { Authorship, Scrubbed, Work } from '#libs/workspaces';
import { CheckoutSync, isBrokenCheckout } from './checkout-sync.js';
import type { Claim } from './claim.js';
import type { Workplace } from './workplace.js';

/** Of a turn that has filled the disk. What it wrote by hand is small, and is held like any stopped work. */
const KEPT_AT_LIMIT_BYTES = 10 * 2 ** 20;

export interface Changes {
  ordinary?: Work;
  /** To protected files. */
  guarded?: Work;
}

interface Resolver {
  prepare(): Promise<unknown>;
  resolve(paths: string[]): Promise<unknown>;
}

function authorshipOf({ bot, turn, messages }: Claim): Authorship {
  const requester = messages.find(({ kind }) => kind === 'trigger')?.authorName ?? 'someone';
  // The request's words stay out of it: everyone at the workspace can read its history.
  return {
    author: bot.settings.name,
    subject: `${bot.settings.name}: work for ${requester}`,
    act: `turn ${turn.id}`,
    trailers: { Bot: bot.slug, 'Requested-By': `${requester} (${turn.requesterId})`, Turn: turn.id },
  };
}

/** Moves files between the host's repositories and a conversation's checkout. Only packs cross; the host never looks into the checkout. */
export class TurnCheckout {
  /** What differs in the checkout is this turn's doing, in this attempt or an earlier one. */
  isThisTurns: boolean;
  /** The commit that the checkout was last moved to. */
  private at: string;
  private readonly claim: Claim;
  private readonly desk: Desk;
  private readonly sync: CheckoutSync;

  constructor(private readonly place: Omit<Workplace, 'gateway' | 'tools'>) {
    ({ claim: this.claim, desk: this.desk, startCommit: this.at } = place);
    this.sync = new CheckoutSync(this.desk, this.claim.repository, place);
    this.isThisTurns = this.claim.turn.hasActed && this.desk.found.checkout?.commit === this.at;
  }

  async prepare(signal: AbortSignal): Promise<void> {
    if (this.desk.found.ownFolder || this.isThisTurns) return;
    await this.sync.toStart(signal);
    this.isThisTurns = true;
  }

  async hasChanges(stopAgent: boolean, signal: AbortSignal): Promise<boolean> {
    const hasOnlyTalked = this.place.runtime.editsByTools && !this.claim.turn.hasActed;
    const hasChanges = await this.desk.hasChanges({ base: this.at, stopAgent, hasOnlyTalked }, signal);
    if (!hasChanges) this.place.log.add({ type: 'files_seen', data: { tree: null } });
    return hasChanges;
  }

  /** What the agent changed, as commits on the turn's base. */
  async collect(signal: AbortSignal): Promise<Changes> {
    return this.claim.repository.divide(this.at, await this.snapshot(signal), authorshipOf(this.claim));
  }

  /** The same as one commit, for work that is private. */
  async collectWhole(signal: AbortSignal): Promise<Work | undefined> {
    return this.claim.repository.whole(this.at, await this.snapshot(signal), authorshipOf(this.claim));
  }

  /**
   * If `work` conflicts with what has reached `main` meanwhile, puts both versions into the checkout and lets `resolver` edit them.
   * Resolves with what to land instead, or with nothing if the conflict stays.
   */
  async reconcile(work: Work, resolver: Resolver, signal: AbortSignal): Promise<Changes | undefined> {
    const { repository } = this.claim;
    const base = this.at;
    const main = await repository.workspace.main();
    const merge = main === base ? undefined : await repository.merge(main, work.commit);
    if (!merge?.conflicts.length) return { ordinary: work };

    await resolver.prepare();
    this.at = await repository.recommit(work.commit, merge.tree, main);
    await this.sync.to(this.at, { known: base, keepFiles: false }, signal);
    await resolver.resolve(merge.conflicts);
    if (!(await this.hasChanges(false, signal))) return undefined;
    const tree = await this.snapshot(signal);
    return (await repository.resolves(this.at, tree, merge.conflicts))
      ? repository.divide(main, tree, authorshipOf(this.claim))
      : undefined;
  }

  private async snapshot(signal: AbortSignal): Promise<string> {
    const { repository, mask } = this.claim;
    const take = async (): Promise<Scrubbed> => {
      if (this.desk.isOverLimit) await this.desk.shed(this.at, KEPT_AT_LIMIT_BYTES, signal);
      return repository.receive(this.at, mask, (unpack) => this.desk.snapshot(this.at, unpack, signal));
    };
    const { tree, masked, leftOut } = await take().catch(async (error: unknown) => {
      if (!isBrokenCheckout(error)) throw error;
      await this.sync.to(this.at, { known: undefined, keepFiles: true }, signal);
      return take();
    });
    for (const path of masked) this.place.secretFiles.masked.add(path);
    for (const path of leftOut) this.place.secretFiles.leftOut.add(path);
    this.place.log.add({ type: 'files_seen', data: { tree } });
    return tree;
  }
}
