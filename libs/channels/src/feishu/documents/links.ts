import { Refusal } from '#libs/foundation';

/** The words in a link's path, and the API's names for what they lead to. */
const TYPES = {
  docx: 'docx',
  docs: 'doc',
  sheets: 'sheet',
  base: 'bitable',
  file: 'file',
  slides: 'slides',
  mindnotes: 'mindnote',
  wiki: 'wiki',
  'wiki/space': 'space',
  'wiki/settings': 'space',
  folder: 'folder',
} as const;

const LINK = new RegExp(
  `(?:https?://)?([a-z0-9.:-]+)/(?:drive/|space/)?(${Object.keys(TYPES).toReversed().join('|')})/([a-z0-9]{10,64})(?![a-z0-9])`,
  'i',
);

export interface Link {
  /** Only for making other links. It is never called. */
  origin: string;
  type: (typeof TYPES)[keyof typeof TYPES];
  token: string;
}

/** Finds it in whatever was pasted around it. */
export function readLink(typed: string): Link {
  const [, host, word, token] = LINK.exec(typed) ?? [];
  if (!host || !word || !token)
    throw new Refusal(
      'invalid',
      'invalid_link',
      'This is no link to a Feishu document, wiki, sheet, Base, file or folder.',
    );
  return { origin: `https://${host.toLowerCase()}`, type: TYPES[word.toLowerCase() as keyof typeof TYPES], token };
}
