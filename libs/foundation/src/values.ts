import { z } from 'zod';

/** PostgreSQL holds neither NUL nor half a surrogate pair; each becomes the replacement character. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function storableJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? storableText(item) : item));
}

/** Much deeper, and whatever walks or prints the value runs out of stack. */
export const DEEPEST_JSON = 500;

export function isTooDeep(value: unknown, levels = DEEPEST_JSON): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isTooDeep(item, levels - 1));
}

/** Undefined for what is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Unlike {@link storableText} this never maps two keys to one. */
export function storableKey(...parts: (string | null)[]): string {
  return JSON.stringify(parts);
}

/** Cuts to at most `limit` UTF-16 units, marks the cut, and leaves no half of a pair behind. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export const slug = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, 'must be 1 to 63 letters, digits, "-" or "_", and start with a letter or digit');

/** A name with no Latin letters or digits gets `fallback`. */
export function slugFrom(name: string, fallback: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 50) ?? fallback;
}

export const displayName = z
  .string()
  .overwrite((name) => storableText(name).replace(/[\s\p{Cc}]+/gu, ' '))
  .trim()
  .min(1)
  .max(200);

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, 'must be an e-mail address');

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://', abort: true })
  .max(2000)
  .refine((url) => !/[?#]/.test(url), 'must have no "?" or "#"')
  .refine((url) => !new URL(url).username && !new URL(url).password, 'must hold no user name or password')
  .overwrite((url) => new URL(url).href.replace(/\/+$/, ''));
