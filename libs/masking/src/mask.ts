import { Finder } from './finder.js';
import { spellingsOf } from './spellings.js';

export const MASKED = '[masked]';

const SEARCHED_AT_ONCE = 2 ** 20;

const isContainer = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

/** Known secrets, and their removal. What holds none comes back as the very same value, so `!==` tells whether it did. */
export class Mask {
  private readonly finder = new Finder();
  private readonly secrets = new Set<string>();

  constructor(secrets: Iterable<string> = []) {
    for (const secret of secrets) this.add(secret);
  }

  get size(): number {
    return this.secrets.size;
  }

  add(secret: string): void {
    if (this.secrets.has(secret)) return;
    this.secrets.add(secret);
    for (const spelling of spellingsOf(secret)) this.finder.add(spelling);
  }

  isIn(content: string | Buffer): boolean {
    return typeof content === 'string' ? this.finder.find(content).length > 0 : this.searcher()(content);
  }

  /** For bytes that come in chunks. Each call tells whether a secret ends in its chunk. */
  searcher(): (chunk: Buffer) => boolean {
    let before = '';
    return (chunk) => {
      for (let at = 0; at < chunk.length; at += SEARCHED_AT_ONCE) {
        const text = before + chunk.toString('latin1', at, at + SEARCHED_AT_ONCE);
        if (this.isIn(text)) return true;
        before = text.slice(Math.max(0, text.length - this.finder.reach));
      }
      return false;
    };
  }

  text(text: string): string {
    return this.pieces([text])[0] ?? text;
  }

  /** Masks what the pieces say when they are joined. The mark goes into the piece where a secret begins. */
  pieces(pieces: string[]): string[] {
    const whole = pieces.join('');
    const spans = this.finder.find(whole);
    if (spans.length === 0) return pieces;
    let [end, next] = [0, 0];
    return pieces.map((piece) => {
      let [kept, at] = ['', end];
      end += piece.length;
      for (let span = spans[next]; span && span.start < end; span = spans[++next]) {
        if (span.start >= at) kept += whole.slice(at, span.start) + MASKED;
        at = span.end;
        if (at > end) break;
      }
      return kept + whole.slice(at, end);
    });
  }

  /** Masks every string of a JSON value, the names of its fields included. */
  value<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (!isContainer(value)) return value;
    const entries: [string, unknown][] = Object.entries(value);
    const masked = entries.map(([name, item]) => [this.text(name), this.value(item)] as const);
    if (masked.every(([name, item], at) => name === entries[at]?.[0] && Object.is(item, entries[at][1]))) return value;
    return (Array.isArray(value) ? masked.map(([, item]) => item) : Object.fromEntries(masked)) as Value;
  }

  /** How much of a text that goes on can be masked now. The rest may turn out to be the beginning of a secret. */
  settledLength(text: string): number {
    const cut = this.finder.unfinishedAt(text);
    return this.finder.find(text).find(({ start, end }) => start < cut && cut < end)?.start ?? cut;
  }
}
