import { type Attachment, MAX_MESSAGE_CHARACTERS, type Message } from '#libs/conversations';
import { estimateTokens, shorten } from '#libs/foundation';
import { inert, section } from './tags.js';

const CONTEXT_MESSAGE_CHARACTERS = 4000;
const BEGINNING_CHARACTERS = 300;

/** The key of the attachment that holds a message which is too long for a prompt. */
export const WHOLE_MESSAGE = 'whole message';

/** What the agent has of people's files. */
export interface Sight {
  /** Undefined for one that is not in the sandbox. */
  pathOf(attachment: Attachment): string | undefined;
  /** The ids of the images that go with the prompt. */
  shown: ReadonlySet<string>;
  seesImages: boolean;
}

const TAGS: Partial<Record<Message['kind'], string>> = { reply: 'your-reply', notice: 'failure' };

const MARKS: Record<NonNullable<Message['mark']>, string | undefined> = {
  root: 'the message that this thread starts from',
  parent: undefined,
  edited: 'edited since you saw it; this is how it reads now',
  recalled: 'recalled by its author since you saw it; do not use or repeat it',
};

const PROBLEMS: Record<NonNullable<Attachment['problem']>, string> = {
  too_large: 'not available: it is over 50 MB',
  unavailable: 'not available: the platform did not give it out',
  left_out: 'not available: there were too many files',
};

function fileTag(attachment: Attachment, sight: Sight): string {
  const { id, name, problem, imageType } = attachment;
  const path = sight.pathOf(attachment);
  let note = problem ? PROBLEMS[problem] : path ? undefined : 'no longer available';
  if (attachment.key === WHOLE_MESSAGE && path)
    note = 'the whole of this message, which is too long to show; read or search it in parts';
  else if (sight.shown.has(id)) note = 'an image, shown to you with this prompt';
  else if (imageType && !sight.seesImages) note = 'an image, and you cannot see images; say so if it matters';
  return section('file', undefined, { name, path, note });
}

/** `limit` is for the characters of its own text, and of what it encloses. */
export function quoted(message: Message, sight: Sight, limit = 2 * MAX_MESSAGE_CHARACTERS): string {
  const { kind, mark, authorName, sentAt, text, extras, attachments } = message;
  const characters = attachments.some(({ key }) => key === WHOLE_MESSAGE)
    ? Math.min(limit, BEGINNING_CHARACTERS)
    : limit;
  let left = Math.min(characters, MAX_MESSAGE_CHARACTERS);
  const enclosures = (extras.enclosures ?? []).flatMap((enclosure) => {
    if (left <= 0) return [];
    const tag = section(enclosure.kind, inert(shorten(enclosure.text, left)), { from: enclosure.author });
    left -= tag.length;
    return [tag];
  });
  const cut =
    enclosures.length < (extras.enclosures?.length ?? 0) ? ['(Further forwarded messages are left out.)'] : [];
  const body = [
    inert(shorten(text, characters)),
    ...enclosures,
    ...cut,
    ...attachments.map((each) => fileTag(each, sight)),
  ];
  const at = sentAt.toISOString().replace(/:\d\d\.\d+/, '');
  return section(TAGS[kind] ?? 'message', body.join('\n'), {
    from: authorName,
    at,
    note: mark ? MARKS[mark] : undefined,
  });
}

/** The newest of `messages` that fit, quoted, oldest first. No one message takes more than about half of the tokens. */
export function newestWithin(
  messages: Message[],
  tokens: number,
  sight: Sight,
  longest = CONTEXT_MESSAGE_CHARACTERS,
): string[] {
  const characters = Math.max(1, Math.min(longest, Math.floor(tokens / 2)));
  const kept: string[] = [];
  let left = tokens;
  for (const message of messages.toReversed()) {
    const fits = message.text.length <= longest && estimateTokens(message.text) <= tokens / 2;
    const text = quoted(message, sight, fits ? Math.max(characters, message.text.length) : characters);
    if ((left -= estimateTokens(text)) < 0) break;
    kept.push(text);
  }
  return kept.reverse();
}
