import { AbilityBuilder, createMongoAbility, type ForcedSubject, type MongoAbility, subject } from '@casl/ability';
import { Refusal } from '#libs/foundation';
import type { Member, Role } from './member.entity.js';

/** What rules may ask about each kind of subject. */
interface Facts {
  Bot: { openToAll: boolean; memberIds: string[]; maintainerIds: string[] };
  Conversation: { kind: 'direct' | 'group'; memberId: string | null; channelId: string | null; requesterId?: string };
  Member: { id?: string; role: Role };
  /** Always the member's own; no route reaches another's. */
  Token: object;
  Provider: object;
  /** The ledger, the plan and the invoices. To update it is to set budgets and the address on invoices. */
  Usage: object;
  Integration: object;
  /** The log of what bots connect to. */
  Connection: object;
  /** Its own settings, and what all its bots remember. */
  Company: object;
  /** Whoever chooses the identity provider could sign in as anyone. */
  SingleSignOn: object;
  /** The audit trail. `memberId` is whom an entry is about. */
  Trail: { memberId: string | null };
  /** The company as a whole, direct chats included: its export and its deletion. */
  AllData: object;
}

export type SubjectName = keyof Facts;

/**
 * On a bot, `use` is talking to it and reading its workspace, and `update` covers its workspace's files and held work.
 * `administer` is choosing its workspace, maintainers, channels and rooms' settings, and
 * `bridge` is speaking to it in another person's name.
 * On a conversation, `oversee` is reading someone else's direct chat, which is recorded, and `inspect` is seeing what
 * the model was given in one that may be read. To `entrust` a member is to give or take the right to oversee.
 */
export type Action =
  | 'read'
  | 'create'
  | 'update'
  | 'delete'
  | 'use'
  | 'administer'
  | 'bridge'
  | 'oversee'
  | 'inspect'
  | 'entrust'
  | 'manage';

type Subject = { [Name in SubjectName]: Facts[Name] & ForcedSubject<Name> }[SubjectName];
type Ability = MongoAbility<[Action, SubjectName | Subject]>;

function abilityOf({ id, role, readsDirectChats }: Member): Ability {
  const { can, cannot, build } = new AbilityBuilder<Ability>(createMongoAbility);

  if (role !== 'guest') can(['read', 'use'], 'Bot', { openToAll: true });
  can(['read', 'use'], 'Bot', { memberIds: { $all: [id] } });
  // No role reads another person's direct chat.
  can('read', 'Conversation', { memberId: id });
  can('read', 'Conversation', { kind: 'group', channelId: null });
  // Workmate cannot tell who is in a group on a platform, so there people read only the turns that they asked for.
  can('read', 'Conversation', { kind: 'group', requesterId: id });
  if (readsDirectChats) can('oversee', 'Conversation', { kind: 'direct' });
  // A colleague's turn was given the company's memory.
  can('inspect', 'Conversation', role === 'guest' ? { requesterId: id } : {});
  can('read', 'Member', { id });
  can('read', 'Trail', { memberId: id });
  can('manage', 'Token');
  can('read', 'Company');

  switch (role) {
    case 'owner':
    case 'admin':
      can('manage', ['Bot', 'Member', 'Provider', 'Usage', 'Company']);
      can('read', 'Conversation', { kind: 'group' });
      can('read', 'Trail');
      can('manage', 'Integration');
      can('read', 'Connection');
      can(role === 'owner' ? 'manage' : 'read', 'SingleSignOn');
      if (role === 'owner') can('manage', 'AllData');
      if (role === 'owner') break;
      cannot(['create', 'update', 'delete'], 'Member', { role: 'owner' });
      cannot('entrust', 'Member');
      break;
    case 'maintainer':
      can(['read', 'use', 'update'], 'Bot', { maintainerIds: { $all: [id] } });
      can('read', ['Member', 'Provider']);
      break;
    case 'billing':
      can('read', ['Provider', 'Usage']);
      can('update', 'Usage');
      break;
    case 'auditor':
      can('read', ['Bot', 'Member', 'Provider', 'Usage', 'SingleSignOn', 'Trail']);
      can('read', ['Integration', 'Connection']);
      break;
    case 'member':
    case 'guest':
      break;
  }
  return build();
}

/** A member who is making a request. */
export class Actor {
  readonly ability: Ability;

  constructor(
    readonly tenantId: string,
    readonly member: Member,
  ) {
    this.ability = abilityOf(member);
  }

  can<Name extends SubjectName>(action: Action, name: Name, facts: Facts[Name]): boolean {
    return this.ability.can(action, subject(name, { ...facts }) as Subject);
  }

  require<Name extends SubjectName>(action: Action, name: Name, facts: Facts[Name]): void {
    if (!this.can(action, name, facts)) throw this.forbidden(action, name);
  }

  forbidden(action: Action, name: SubjectName): Refusal {
    return new Refusal(
      'forbidden',
      'forbidden',
      `As ${this.member.role}, you lack the right "${action} ${name.toLowerCase()}" here. An admin or owner can help.`,
    );
  }
}
