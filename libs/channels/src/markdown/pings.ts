/** A zero-width space. */
export const INVISIBLE = '\u200B';

/** What the platforms take for a mention, of everyone or of anyone. Some find it even in code. */
const PING = new RegExp(
  [
    /<(?=\s*(?:at|person)\s[^<>]{0,200}=)/,
    /<(?=!(?:here|channel|everyone|group|subteam)|@[UW]|@[!&]?\d)/,
    /(?<![\w/])@(?=_all|(?:all|here|channel|everyone)\b|所有人)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** The text still reads the same, and notifies nobody. */
export function withoutPings(text: string): string {
  return text.replace(PING, `$&${INVISIBLE}`);
}
