import { Injectable } from '@nestjs/common';
import { PublicUrl, Refusal } from '#libs/foundation';
import { issueCredential, issueLinkCode, SELF_MADE } from '#libs/identity';
import { ChatCommands, type CommandCall } from './commands.js';
import { authorKeyOf } from './named-room.js';
import { WORDS } from './words.js';

const refusal = (message: string): Refusal => new Refusal('forbidden', 'forbidden', message);

/** Someone for whom an admin's token speaks must not get that admin's account. */
function requireOwnDirectChat({ conversation, member, authorKey, language, prefix }: CommandCall, name: string): void {
  if (conversation.kind !== 'direct' || conversation.memberId !== member.id || authorKey !== authorKeyOf(member.id))
    throw refusal(WORDS[language].onlyInDirectChat(prefix + name));
}

/** The way from a chat into the console. */
@Injectable()
export class AccountCommands {
  constructor(commands: ChatCommands, url: PublicUrl) {
    commands.register(
      {
        name: 'login',
        about: { en: WORDS.en.login, zh: WORDS.zh.login },
        async run(call) {
          const { tx, conversation, member, language } = call;
          requireOwnDirectChat(call, 'login');
          // An admin holds the app's secrets, and could forge this message.
          const outranksAdmins = member.role === 'owner' || member.readsDirectChats;
          if (conversation.channelId && outranksAdmins && member.email)
            throw refusal(WORDS[language].usePassword(url.of('/')));
          const name = conversation.channelId ? 'Chat' : SELF_MADE;
          const { secret } = await issueCredential(tx, member.id, 'sign_in_link', name);
          return { secret: WORDS[language].signInLink(url.withCode('sign-in', secret)) };
        },
      },
      {
        name: 'link',
        about: { en: WORDS.en.link, zh: WORDS.zh.link },
        async run(call) {
          const { tx, conversation, member, language } = call;
          requireOwnDirectChat(call, 'link');
          if (!conversation.channelId || member.email) throw refusal(WORDS[language].alreadyLinked);
          return { secret: WORDS[language].linkCode(await issueLinkCode(tx, member.id), url.of('/account')) };
        },
      },
    );
  }
}
