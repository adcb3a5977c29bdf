import { storableKey } from '#libs/foundation';
import type { ChatIdentity } from '#libs/identity';
import type { Standing } from '../attention.js';
import type { Arrival } from '../inbox.js';
import { authorKeyOf } from '../named-room.js';
import type { RoomSettings } from '../room-settings.js';
import type { ChatMessage } from './port.js';

export interface Speaker {
  standing: Standing;
  author: Arrival['author'];
}

/** Whether the platform has to be asked about the author before their message can be judged. */
export function needsIntroduction(
  identity: ChatIdentity | undefined,
  { sentAt }: ChatMessage,
  { outsiders }: RoomSettings,
): boolean {
  if (identity?.leftAt) return identity.leftAt < sentAt;
  return !identity || (!identity.member && (outsiders || identity.isStale));
}

/** Only people have an `identity`. Bots and guests choose their own names, so theirs cannot pass for a colleague's. */
export function speakerOf({ author }: Pick<ChatMessage, 'author'>, identity: ChatIdentity | undefined): Speaker {
  const member = identity?.member ?? null;
  if (!member) {
    const key = storableKey(author.kind, author.keys[0] ?? null);
    return {
      standing: author.kind === 'person' ? 'gone' : author.kind,
      author: { key, name: `${author.name ?? 'An app'} (bot)`, member },
    };
  }
  const isOutsider = identity?.isOutsider || member.role === 'guest';
  return {
    standing: member.status === 'removed' ? 'gone' : isOutsider ? 'outsider' : 'colleague',
    author: { key: authorKeyOf(member.id), name: isOutsider ? `${member.name} (guest)` : member.name, member },
  };
}
