import { Injectable } from '@nestjs/common';
import { type Bot, findBot } from '#libs/bots';
import { authorKeyOf, type Conversation, ERASED, findNamedRoom, type RoomName } from '#libs/conversations';
import { notFound, Refusal } from '#libs/foundation';
import { type Actor, eraseName, memberById } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Rights } from './audience.js';
import { charactersIn } from './checks/caps.js';
import { type Entry, type Limits, type Owners, Scope } from './entry.js';
import { eraseEntry, erasePerson, ErasurePort } from './erasing.js';
import { Hand } from './hand.js';
import { type Change, changesOfEntries, entriesOf, limitsOf, lockLedger, selectEntries } from './ledger.js';

/** One entry, as a route names it. */
export interface EntryPath {
  bot: string;
  id: string;
  /** The id of a bridged author, for an entry of theirs. */
  author?: string | undefined;
}

export interface Fullness {
  scope: Scope;
  characters: number;
  limit: number;
  mayChange: boolean;
}

/** With a group, what applies there. Otherwise, what applies in the actor's direct chats. */
function ownersFor({ member }: Actor, bot: Bot, group: Conversation | undefined, author: string | undefined): Owners {
  return {
    ...(member.role !== 'guest' && { team: '', bot: bot.id }),
    ...(group?.kind === 'group' ? { room: group.parentId ?? group.id } : { person: authorKeyOf(member.id, author) }),
  };
}

function rightsOf(actor: Actor, bot: Bot): Rights {
  return {
    team: actor.can('update', 'Company', {}) ? 'free' : 'none',
    bot: actor.can('update', 'Bot', bot) ? 'free' : 'none',
    room: 'free',
    person: 'free',
  };
}

/** Memory, for members who come through the API. */
@Injectable()
export class Memories {
  constructor(
    private readonly db: TenantDb,
    private readonly erasures: ErasurePort,
  ) {}

  list(
    actor: Actor,
    botSlug: string,
    name: RoomName,
    isLive: boolean,
  ): Promise<{ entries: Entry[]; scopes: Fullness[] }> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { bot, owners } = await this.place(tx, actor, botSlug, name);
      const [live, { scopeCharacters: limit }] = await Promise.all([entriesOf(tx, owners), limitsOf(tx)]);
      const scopes = Scope.options
        .filter((scope) => scope in owners)
        .map((scope) => ({
          scope,
          characters: charactersIn(live.filter((entry) => entry.scope === scope)),
          limit,
          mayChange: rightsOf(actor, bot)[scope] === 'free',
        }));
      return { entries: isLive ? live : await entriesOf(tx, owners, false), scopes };
    });
  }

  add(
    actor: Actor,
    botSlug: string,
    entry: RoomName & { scope: Scope; text: string; pinned: boolean },
  ): Promise<Entry> {
    return this.db.run(actor.tenantId, async (tx) => {
      const name: RoomName = entry.scope === 'room' ? { room: entry.room, kind: 'group' } : { author: entry.author };
      const { bot, owners } = await this.place(tx, actor, botSlug, name);
      if (entry.scope === 'room' && !owners.room) throw notFound('room');
      return (await this.handOf(tx, actor, bot, owners)).add(entry.scope, entry.text, entry.pinned);
    });
  }

  /** Runs `act` on an entry that the actor can see, under the ledger's lock. */
  change<Result>(
    actor: Actor,
    path: EntryPath,
    act: (hand: Hand, entry: Entry, tx: TenantTx) => Promise<Result>,
  ): Promise<Result> {
    return this.db.run(actor.tenantId, async (tx) => {
      const [, [entry]] = await Promise.all([lockLedger(tx), selectEntries(tx, 'id = $1', [path.id])]);
      const name = {
        room: entry?.scope === 'room' ? entry.owner : undefined,
        kind: 'group',
        author: path.author,
      } as const;
      const { bot, owners } = await this.place(tx, actor, path.bot, name);
      if (!entry || owners[entry.scope] !== entry.owner) throw notFound('entry');
      return act(await this.handOf(tx, actor, bot, owners), entry, tx);
    });
  }

  history(actor: Actor, path: EntryPath): Promise<Change[]> {
    return this.change(actor, path, (_hand, { id }, tx) => changesOfEntries(tx, [id]));
  }

  /** Resolves with the erasure's id. */
  erase(actor: Actor, path: EntryPath): Promise<string> {
    return this.change(actor, path, async (hand, entry, tx) => {
      hand.requireErasable(entry);
      return this.erasures.begin(tx, actor.member.id, await eraseEntry(tx, entry));
    });
  }

  /** With `author`, someone for whom that member has bridged another chat system. */
  erasePerson(actor: Actor, memberId: string, author: string | undefined): Promise<string> {
    return this.db.run(actor.tenantId, async (tx) => {
      const member = await memberById(tx, memberId);
      if (author === undefined) actor.require('delete', 'Member', member);
      await lockLedger(tx);
      const erased = await erasePerson(tx, authorKeyOf(member.id, author));
      if (author === undefined) await eraseName(tx, member.id, ERASED);
      return this.erasures.begin(tx, actor.member.id, erased);
    });
  }

  limits(actor: Actor): Promise<Limits> {
    return this.db.run(actor.tenantId, limitsOf);
  }

  setLimits(actor: Actor, changes: Partial<Limits>): Promise<Limits> {
    return this.db.run(actor.tenantId, async (tx) => {
      const limits = await lockLedger(tx, changes);
      if (limits.entryCharacters <= limits.scopeCharacters) return limits;
      throw new Refusal('invalid', 'invalid_input', 'entryCharacters: an entry cannot be larger than a scope.');
    });
  }

  private async place(
    tx: TenantTx,
    actor: Actor,
    botSlug: string,
    name: RoomName,
  ): Promise<{ bot: Bot; owners: Owners }> {
    const bot = await findBot(tx, actor, botSlug, 'use');
    return { bot, owners: ownersFor(actor, bot, await findNamedRoom(tx, actor, bot, name), name.author) };
  }

  private async handOf(tx: TenantTx, actor: Actor, bot: Bot, owners: Owners): Promise<Hand> {
    const { id, name } = actor.member;
    const rights = rightsOf(actor, bot);
    const author = { key: authorKeyOf(id), name };
    return new Hand(tx, { actor, bot, author, owners, rights, limits: await lockLedger(tx), language: 'en' });
  }
}
