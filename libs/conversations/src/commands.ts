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
  /** What followed the command's name. */
  argument: string;
  language: Language;
  /** What a command begins with on this platform. */
  prefix: string;
}

export interface ChatCommand {
  name: string;
  about: Record<Language, string>;
  /** Resolves with the answer, in Markdown. */
  run(call: CommandCall): Promise<string>;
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
      const lines = [...this.registered, this.help].map(
        ({ name, about }) => `- \`${prefix}${name}\` ${about[language]}`,
      );
      return Promise.resolve([WORDS[language].helpIntro, '', ...lines].join('\n'));
    },
  };

  register(...commands: ChatCommand[]): void {
    this.registered.push(...commands);
  }

  /** Any other name is ordinary text, such as a message that begins with a path. */
  find(text: string): { command: ChatCommand; argument: string } | undefined {
    const read = readCommand(text);
    const command = read && [...this.registered, this.help].find(({ name }) => name === read.name);
    return command && { command, argument: read.argument };
  }
}
