import { RunnerError } from '#libs/runner-protocol';
import type { Desk } from '#libs/sandbox';
import type { ConversationRepository, WorkspaceRepository } from '#libs/workspaces';
import type { Footing } from './footing.js';

/** An agent can do anything to its own `.git`. */
export function isBrokenCheckout(error: unknown): boolean {
  return error instanceof RunnerError && error.code === 'command_failed';
}

/** Brings commits from the host's repositories into a conversation's checkout. */
export class CheckoutSync {
  constructor(
    private readonly desk: Desk,
    private readonly repository: ConversationRepository,
    private readonly footing: Footing,
  ) {}

  /** From whatever the desk was found with. */
  async toStart(signal: AbortSignal): Promise<void> {
    const { startCommit } = this.footing;
    const found = this.desk.found.checkout;
    if (found?.commit === startCommit && found.clean) return;
    // With none, it is from another workspace, and nothing of it must stay.
    const known = found ? await this.sourceOf(startCommit).commonAncestor(found.commit, startCommit) : undefined;
    await this.to(startCommit, { known, keepFiles: false }, signal);
  }

  /** With no `known` commit, the checkout's repository is made anew. */
  async to(
    commit: string,
    { known, keepFiles }: { known: string | undefined; keepFiles: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    const target = { commit, hidden: this.footing.runtime.hidden, fresh: !known, keepFiles };
    const pack = this.sourceOf(commit).pack(commit, known ? [known] : []);
    await this.desk.sync(target, pack, signal).catch((error: unknown) => {
      if (!known || !isBrokenCheckout(error)) throw error;
      return this.to(commit, { known: undefined, keepFiles }, signal);
    });
  }

  /** The conversation's own repository exists only once it has had work. */
  private sourceOf(commit: string): ConversationRepository | WorkspaceRepository {
    return commit === this.footing.baseCommit ? this.repository.workspace : this.repository;
  }
}
