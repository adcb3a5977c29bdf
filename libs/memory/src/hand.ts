import type { Bot } from '#libs/bots';
import type { Language } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import type { Rights } from './audience.js';
import { excessOf, isSameText, isTooLong, tidied } from './checks/caps.js';
import { holdsSecret } from './checks/secrets.js';
import {
  type Entry,
  type EntryState,
  joinSources,
  type Limits,
  type Owners,
  type Scope,
  type Source,
  type Write,
} from './entry.js';
import { type Change, changesOfEntries, changesOfTurn, entriesOf, selectEntries, write } from './ledger.js';
import { WORDS } from './words.js';

/** A person, and what of a bot's memory is in their reach where they are. */
export interface Reach {
  actor: Actor;
  bot: Bot;
  author: { key: string; name: string };
  owners: Owners;
  rights: Rights;
  limits: Limits;
  language: Language;
}

/** Changes that people make themselves, in a chat or through the API. The ledger is locked. */
export class Hand {
  private readonly words: (typeof WORDS)[Language];

  constructor(
    private readonly tx: TenantTx,
    private readonly reach: Reach,
  ) {
    this.words = WORDS[reach.language];
  }

  async numbered(number: number): Promise<Entry> {
    const [entry] = await selectEntries(this.tx, 'number = $1 and owner = any($2)', [
      number,
      Object.values(this.reach.owners),
    ]);
    if (!entry) throw new Refusal('not_found', 'entry_not_found', this.words.noSuchEntry);
    return entry;
  }

  /** Adding what the scope holds already gives that entry. */
  async add(scope: Scope, given: string, isPinned = false): Promise<Entry> {
    const owner = this.ownerOf(scope, isPinned);
    const text = this.checked(given);
    const known = (await entriesOf(this.tx, { [scope]: owner })).find((entry) => isSameText(entry.text, text));
    if (known) return isPinned ? this.pin(known, true) : known;
    const sources = [this.sourceOf(text)];
    return this.write({ action: 'add', scope, owner, text, sources, isPinned, isLive: true, reason: 'Added by hand' });
  }

  async edit(entry: Entry, given: string, reason = 'Edited by hand'): Promise<Entry> {
    const text = this.checked(given);
    const sources = joinSources(entry.sources, [this.sourceOf(text)]);
    return text === entry.text ? entry : this.change(this.live(entry), 'edit', { text, sources }, reason);
  }

  async pin(entry: Entry, isPinned: boolean): Promise<Entry> {
    if (isPinned === entry.isPinned) return entry;
    return this.change(this.live(entry), 'pin', { isPinned }, isPinned ? 'Pinned' : 'Unpinned');
  }

  async drop(entry: Entry): Promise<Entry> {
    return this.change(this.live(entry), 'drop', { isLive: false }, 'Dropped by hand');
  }

  /** Puts the entry back as it was before that change, by one more change. */
  async revert(entry: Entry, version = entry.version): Promise<Entry> {
    const history = await changesOfEntries(this.tx, [entry.id]);
    if (!history.some((change) => change.version === version))
      throw new Refusal('not_found', 'change_not_found', this.words.noSuchChange);
    const { text, sources, isPinned, isLive } = history.find((change) => change.version === version - 1) ?? {
      ...entry,
      isLive: false,
    };
    if (isLive) this.checked(text);
    return this.change(entry, 'revert', { text, sources, isPinned, isLive }, `Reverted change ${version}`);
  }

  /** Takes back what a turn did to memory, where nobody has changed that since. What frees room goes first. */
  async revertTurn(turnId: string): Promise<void> {
    const byEntry = Map.groupBy(await changesOfTurn(this.tx, turnId), ({ number }) => number);
    const standing: [Entry, Change][] = [];
    for (const [number, changes] of byEntry) {
      const entry = await this.numbered(number);
      this.ownerOf(entry.scope, entry.isPinned);
      if (changes[0] && entry.version === changes.at(-1)?.version) standing.push([entry, changes[0]]);
    }
    if (standing.length === 0) throw new Refusal('conflict', 'entry_changed', this.words.changedSince);
    const rank = ({ action }: Change): number => ['add', 'edit', 'drop'].indexOf(action);
    for (const [entry, { version }] of standing.toSorted(([, a], [, b]) => rank(a) - rank(b)))
      await this.revert(entry, version);
  }

  /** Erasing takes logs with it, so only in their own direct chats is it open to everyone. */
  requireErasable({ scope }: Entry): void {
    if (scope !== 'person' && !this.isInCharge(scope))
      throw new Refusal('forbidden', 'forbidden', this.words.mayNot[scope]);
  }

  private change(entry: Entry, action: Write['action'], state: Partial<EntryState>, reason: string): Promise<Entry> {
    this.ownerOf(entry.scope, entry.isPinned || state.isPinned === true);
    if (holdsSecret(reason)) throw new Refusal('invalid', 'entry_holds_secret', this.words.secret);
    return this.write({ ...entry, ...state, entry, action, reason });
  }

  private async write(change: Write): Promise<Entry> {
    const { limits, actor } = this.reach;
    const excess = excessOf([change], await entriesOf(this.tx, { [change.scope]: change.owner }), limits);
    if (excess > 0) throw new Refusal('conflict', 'scope_full', this.words.full(limits.scopeCharacters, excess));
    return write(this.tx, change, { madeBy: 'hand', memberId: actor.member.id });
  }

  /** Beyond a room or a person, what is pinned is for those in charge alone. */
  private ownerOf(scope: Scope, concernsPin: boolean): string {
    const [owner, right] = [this.reach.owners[scope], this.reach.rights[scope]];
    const isWide = scope === 'team' || scope === 'bot';
    if (owner === undefined || right === 'none' || (isWide && concernsPin && !this.isInCharge(scope)))
      throw new Refusal('forbidden', 'forbidden', this.words.mayNot[scope]);
    return owner;
  }

  private isInCharge(scope: Scope): boolean {
    const { actor, bot } = this.reach;
    return scope === 'team' ? actor.can('update', 'Company', {}) : actor.can('update', 'Bot', bot);
  }

  private live(entry: Entry): Entry {
    if (!entry.isLive) throw new Refusal('conflict', 'entry_dropped', this.words.dropped(entry.number));
    return entry;
  }

  private checked(given: string): string {
    const text = tidied(given);
    const { limits } = this.reach;
    if (!text) throw new Refusal('invalid', 'invalid_input', this.words.noText);
    if (isTooLong(text, limits))
      throw new Refusal('invalid', 'entry_too_long', this.words.tooLong(limits.entryCharacters));
    if (holdsSecret(text)) throw new Refusal('invalid', 'entry_holds_secret', this.words.secret);
    return text;
  }

  private sourceOf(quote: string): Source {
    const { author, bot } = this.reach;
    return {
      quote,
      url: `/api/v1/bots/${bot.slug}/memory`,
      author: author.name,
      authorKey: author.key,
      at: new Date().toISOString(),
    };
  }
}
