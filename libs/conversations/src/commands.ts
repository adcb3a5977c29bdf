import { Injectable } from '@nestjs/common';
import type { Bot } from '#libs/bots';
import type { Member } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import type { Conversation } from './conversation.js';
import type { Language } from './language.js';
import type { RoomSettings } from './room-settings.js';
import { WORDS } from './words.js';

export interface CommandCall {
  tx: TenantTx;
  bot: Bot;
  /** Locked. */
  conversation: Conversation;
  settings: RoomSettings;
  member: Member;
  authorKey: string;
  authorName: string;
  /** What followed the command's name. */
  argument: string;
  /** The same, whole and with its full-width forms. */
  asWritten: string;
  language: Language;
  /** What a command begins with on this platform. */
  prefix: string;
  sentAt: Date;
  /** Set where it was pressed, and not typed. `picks` are by their selects' actions. */
  card?: { id: string; turnId: string; picks: Record<string, string> };
}

/** A message that is no command, but may answer something that the bot has asked. */
export interface PlainWords {
  tx: TenantTx;
  conversationId: string;
  authorKey: string;
  text: string;
  /** False where the bot would only have overheard it. */
  isAddressed: boolean;
}

/** An answer in Markdown, one that only its receiver is to see and that no transcript keeps, or what to ask the agent in the caller's name. */
export type CommandResult = string | { secret: string } | { request: string };

export interface ChatCommand {
  name: string;
  /** Without it, the command is left out of the help. */
  about?: Record<Language, string>;
  /** Its answer is posted after a click too. For the others, the card shows what has happened. */
  answersClicks?: boolean;
  /** Resolves with the argument, if the words stand for this command. It is asked about every message, so it looks at the text first. */
  hears?(words: PlainWords): Promise<string | undefined>;
  /** It may throw a Refusal, in plain words, before it has changed anything. */
  run(call: CommandCall): Promise<CommandResult>;
}

export interface FoundCommand {
  command: ChatCommand;
  argument: string;
}

/** Reads any letter case and full-width forms. Whether the name is that of a command is not its concern. */
export function readCommand(text: string): { name: string; argument: string } | undefined {
  const plain = text.slice(0, 500).normalize('NFKC').trim();
  const [, name, argument = ''] = /^[/!]([a-z]+)[.!。]?(?:\s+([^]*))?$/i.exec(plain) ?? [];
  return name ? { name: name.toLowerCase(), argument } : undefined;
}

/** What people can tell Workmate itself. Other libraries register their commands here. */
@Injectable()
export class ChatCommands {
  private readonly registered: ChatCommand[] = [];
  private readonly help: ChatCommand = {
    name: 'help',
    about: { en: WORDS.en.help, zh: WORDS.zh.help },
    run: ({ language, prefix }) => {
      const lines = [...this.registered, this.help].flatMap(({ name, about }) =>
        about ? [`- \`${prefix}${name}\` ${about[language]}`] : [],
      );
      return Promise.resolve([WORDS[language].helpIntro, '', ...lines].join('\n'));
    },
  };

  register(...commands: ChatCommand[]): void {
    this.registered.push(...commands);
  }

  named(name: string): ChatCommand | undefined {
    return name === this.help.name ? this.help : this.registered.find((command) => command.name === name);
  }

  /** Any other name is ordinary text, such as a message that begins with a path. */
  find(text: string): FoundCommand | undefined {
    const read = readCommand(text);
    const command = read && this.named(read.name);
    return command && { command, argument: read.argument };
  }

  async hear(words: PlainWords): Promise<FoundCommand | undefined> {
    for (const command of this.registered) {
      const argument = await command.hears?.(words);
      if (argument !== undefined) return { command, argument };
    }
    return undefined;
  }
}
