import { Injectable, type OnModuleInit } from '@nestjs/common';
import { record } from '#libs/audit';
import {
  addDelivery,
  type ChatCommand,
  ChatCommands,
  Citations,
  type CommandCall,
  hasOutsiders,
  literally,
  redrawCard,
  roomOf,
  setShared,
} from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import { currentTenant, localDate } from '#libs/tenancy';
import { memoryCard } from '#libs/turn-view';
import { ownersIn, rightsIn, speakerOf } from './audience.js';
import { charactersIn } from './checks/caps.js';
import { type Entry, Scope, type Source } from './entry.js';
import { eraseEntry, ErasurePort } from './erasing.js';
import { Hand, type Reach } from './hand.js';
import { changesOfTurn, entriesOf, lockLedger } from './ledger.js';
import { WORDS } from './words.js';

const QUOTE_CHARACTERS = 120;
const NAMES_SCOPE = /^(team|bot|团队|机器人)\s*[:：]\s*/i;
const OFF = /^(off|no|false|关|关闭|取消)$/i;

/** A command cannot ask the platform, and a group may have become private since it last did. So it has to be shared to add. */
async function reachOf(call: CommandCall, adds = false): Promise<Reach> {
  const { tx, bot, conversation, settings, member, authorKey, authorName, language } = call;
  const setting = { bot, conversation, authorKey, hasOutsiders: hasOutsiders(conversation, settings, member) };
  const [limits, room] = await Promise.all([lockLedger(tx), roomOf(tx, conversation)]);
  const actor = speakerOf(tx.tenantId, member, authorKey);
  const rights = rightsIn(setting, { ...room, isPrivate: adds || room.isPrivate }, actor, new Date(), limits);
  return {
    actor,
    bot,
    author: { key: authorKey, name: authorName },
    owners: ownersIn(setting),
    rights,
    limits,
    language,
  };
}

/** The entry that a command names, and whether the one word that it allows follows the number. */
async function meant(
  call: CommandCall,
  name: string,
  word?: RegExp,
): Promise<{ hand: Hand; entry: Entry; hasWord: boolean }> {
  const [, number, rest = ''] = /^#?\s*(\d{1,9})[.。]?\s*(.*)$/.exec(call.argument) ?? [];
  if (!number || (rest && !word?.test(rest)))
    throw new Refusal(
      'invalid',
      'invalid_input',
      WORDS[call.language].whichEntry(`${call.prefix}${name} 3`, call.prefix),
    );
  const hand = new Hand(call.tx, await reachOf(call));
  return { hand, entry: await hand.numbered(Number(number)), hasWord: rest !== '' };
}

@Injectable()
export class MemoryCommands implements OnModuleInit {
  constructor(
    private readonly commands: ChatCommands,
    private readonly citations: Citations,
    private readonly erasures: ErasurePort,
  ) {}

  onModuleInit(): void {
    const runs: Record<keyof typeof WORDS.en.about, ChatCommand['run']> = {
      memory: (call) => this.list(call),
      remember,
      forget,
      revert,
      pin,
      erase: (call) => this.erase(call),
      share,
    };
    for (const name of Object.keys(runs) as (keyof typeof runs)[])
      this.commands.register({ name, about: { en: WORDS.en.about[name], zh: WORDS.zh.about[name] }, run: runs[name] });
  }

  private async list(call: CommandCall): Promise<string> {
    const words = WORDS[call.language];
    const { owners, limits } = await reachOf(call);
    const [entries, { timeZone }] = await Promise.all([entriesOf(call.tx, owners), currentTenant(call.tx)]);
    if (entries.length === 0) return words.empty(call.prefix);
    const sourceLine = ({ messageId, quote, author, at, url }: Source): string => {
      const day = localDate(new Date(at), timeZone);
      if (!messageId) return `  - ${words.addedBy(literally(author))}, ${day}`;
      const link = this.citations.absolute(url);
      const said = literally(shorten(quote.replace(/\s+/g, ' '), QUOTE_CHARACTERS));
      return `  - “${said}” ${literally(author)}, ${link.startsWith('/') ? day : `[${day}](${link})`}`;
    };
    const blocks = Scope.options.flatMap((scope) => {
      const own = entries.filter((entry) => entry.scope === scope);
      const lines = own.flatMap(({ number, text, isPinned, sources }) => [
        `- #${number} ${literally(text)}${isPinned ? ` (${words.pinned})` : ''}`,
        ...sources.map(sourceLine),
      ]);
      return own.length > 0
        ? [`**${words.scopes[scope]}** (${charactersIn(own)}/${limits.scopeCharacters})`, lines.join('\n')]
        : [];
    });
    return [...blocks, words.hint(call.prefix)].join('\n\n');
  }

  private async erase(call: CommandCall): Promise<string> {
    const words = WORDS[call.language];
    const { hand, entry, hasWord } = await meant(call, 'erase', /^(confirm|确认)$/i);
    hand.requireErasable(entry);
    if (!hasWord) return words.confirmErasing(entry.number, `${call.prefix}erase ${entry.number} confirm`);
    await this.erasures.begin(call.tx, call.member.id, await eraseEntry(call.tx, entry));
    return words.erasing(entry.number);
  }
}

async function remember(call: CommandCall): Promise<string> {
  const [prefix = '', named] = NAMES_SCOPE.exec(call.asWritten) ?? [];
  const own = call.conversation.kind === 'direct' ? 'person' : 'room';
  const scope = named ? (/team|团队/i.test(named) ? 'team' : 'bot') : own;
  const { number } = await new Hand(call.tx, await reachOf(call, true)).add(scope, call.asWritten.slice(prefix.length));
  return WORDS[call.language].remembered(number);
}

/** On the note under a reply, it takes back all that the note lists. */
async function forget(call: CommandCall): Promise<string> {
  const { tx, card, language, prefix, authorName } = call;
  if (card) {
    await new Hand(tx, await reachOf(call)).revertTurn(card.turnId);
    await redrawCard(tx, card.id, memoryCard(card.id, await changesOfTurn(tx, card.turnId), language, authorName));
    return '';
  }
  const { hand, entry } = await meant(call, 'forget');
  await hand.drop(entry);
  return WORDS[language].forgotten(entry.number, prefix);
}

async function revert(call: CommandCall): Promise<string> {
  const { hand, entry } = await meant(call, 'revert');
  await hand.revert(entry);
  return WORDS[call.language].reverted(entry.number);
}

async function pin(call: CommandCall): Promise<string> {
  const { hand, entry, hasWord: isOff } = await meant(call, 'pin', OFF);
  await hand.pin(entry, !isOff);
  return WORDS[call.language].nowPinned(entry.number, !isOff);
}

async function share({
  tx,
  bot,
  conversation,
  member,
  authorKey,
  argument,
  language,
  prefix,
}: CommandCall): Promise<string> {
  const words = WORDS[language];
  if (conversation.kind !== 'group') throw new Refusal('invalid', 'invalid_input', words.onlyGroups);
  if (!speakerOf(tx.tenantId, member, authorKey).can('update', 'Bot', bot))
    throw new Refusal('forbidden', 'forbidden', words.mayNotShare);
  if (!OFF.test(argument) && !/^(|on|开|开启)$/i.test(argument))
    throw new Refusal('invalid', 'invalid_input', words.onlyOff(prefix));
  const room = await roomOf(tx, conversation);
  const text = await setShared(tx, room.id, !OFF.test(argument), language);
  const data = { command: 'share', bot: bot.slug, id: room.id, 'to.shared': !OFF.test(argument) };
  await record(tx, { action: 'settings_changed', actorId: member.id, data });
  // The whole group has to know, and not only this thread.
  if (room.id !== conversation.id) await addDelivery(tx, room, { language }, { kind: 'text', text });
  return text;
}
