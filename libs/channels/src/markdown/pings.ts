/** A zero-width space. */
export const INVISIBLE = '\u200B';

/** What Feishu and Slack take for a mention, of everyone or of anyone. They find it even in code. */
const PING =
  /<(?=\s*(?:at|person)\b|!(?:here|channel|everyone|group|subteam)|@[UW])|(?<!\w)@(?=_all|(?:all|here|channel|everyone)\b|所有人)/gi;

/** The text still reads the same, and notifies nobody. */
export function withoutPings(text: string): string {
  return text.replace(PING, `$&${INVISIBLE}`);
}
