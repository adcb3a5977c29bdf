import { z } from 'zod';

const SHORTEST = 8;
/** Servers that need no key are given words such as "not-needed", which people also write. */
const SHORTEST_WITHOUT_DIGIT = 12;
const SECRET_FIELD = /(token|secret|key|password)$/i;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const Fields = z.record(z.string(), z.unknown());

/** Every way of writing a secret that is recognised. None for one that is too short to be told from ordinary text. */
export function spellingsOf(secret: string): string[] {
  const parts = [secret, ...partsOf(secret)].map((part) => part.trim().toWellFormed());
  const distinctive = parts.filter((part) => part.length >= (/\d/.test(part) ? SHORTEST : SHORTEST_WITHOUT_DIGIT));
  return [...new Set(distinctive.flatMap(encodingsOf))];
}

/** What is stored may be a header's value after any scheme, or a set of credentials in JSON. */
function partsOf(secret: string): string[] {
  if (!secret.startsWith('{')) return /^[\w-]+ +(?:[a-z]+=(?=[^=]))?(\S+)$/i.exec(secret)?.slice(1) ?? [];
  try {
    return Object.entries(Fields.parse(JSON.parse(secret))).flatMap(([name, value]) =>
      typeof value === 'string' && SECRET_FIELD.test(name) ? [value] : [],
    );
  } catch {
    return [];
  }
}

function encodingsOf(text: string): string[] {
  const bytes = Buffer.from(text);
  const hex = bytes.toString('hex');
  const inUrl = [encodeURIComponent(text), new URLSearchParams({ _: text }).toString().slice(2)];
  return [
    text,
    // Files are searched as Latin-1, which keeps every byte.
    bytes.toString('latin1'),
    hex,
    hex.toUpperCase(),
    ...inUrl.flatMap((each) => [each, each.replace(/%\w\w/g, (escape) => escape.toLowerCase())]),
    text.replace(/[&<>"']/g, (sign) => ENTITIES[sign] ?? sign),
    ...[0, 1, 2].flatMap((offset) => inBase64(bytes, offset)),
  ];
}

/** Within a longer text a secret can start at any byte of a group of three. Its neighbours share its first and last digit. */
function inBase64(bytes: Buffer, offset: number): string[] {
  const shifted = Buffer.concat([Buffer.alloc(offset), bytes]);
  const [from, to] = [Math.ceil((offset * 8) / 6), Math.floor((shifted.length * 8) / 6)];
  return [shifted.toString('base64').slice(from, to), shifted.toString('base64url').slice(from, to)];
}
