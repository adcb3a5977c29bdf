import { z } from 'zod';
import { CodedError, parseJson } from '#libs/foundation';
import { Head, Link, type Verdict, verifyChain } from './chain.js';

export const TRAIL_FILE = { format: 'workmate-audit-trail', version: 1 } as const;
const MAX_LINE_CHARACTERS = 1_000_000;
/** A CR at the end of a chunk waits for the LF that may follow it. */
const LINE_END = /\r?\n|\r(?!$)/;

const Kind = z.object({ format: z.literal(TRAIL_FILE.format), version: z.number() });
/** The first line of an export. Each line after it is a `Link`. */
const Header = Kind.extend({
  tenantId: z.uuid(),
  exportedAt: z.string(),
  head: z.object({ position: z.int(), hash: z.string() }).nullable(),
  witnessed: Head.nullable(),
  unchained: z.int(),
});
export type Header = z.infer<typeof Header>;

interface Line {
  number: number;
  value: unknown;
}

const unreadable = (message: string): CodedError => new CodedError('invalid_trail_file', message);

/** Those that are not blank. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Line, void> {
  const decoder = new TextDecoder();
  let [rest, number] = ['', 0];
  for await (const chunk of bytes) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(LINE_END);
    rest = lines.pop() ?? '';
    for (const line of lines) {
      number++;
      if (line.trim()) yield { number, value: parseJson(line.trim()) };
    }
    if (rest.length > MAX_LINE_CHARACTERS) throw unreadable(`Line ${number + 1} is longer than a million characters.`);
  }
  if (rest.trim()) yield { number: number + 1, value: parseJson(rest.trim()) };
}

function read<Value>({ number, value }: Line, schema: z.ZodType<Value>): Value {
  if (value === undefined) throw unreadable(`Line ${number} is not JSON. The file is damaged or was cut short.`);
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw unreadable(`Line ${number}: ${error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)[0]}`);
}

/** `known` are heads from elsewhere than the file, which is all that shows a file that was forged as a whole. */
export async function verifyTrailFile(bytes: AsyncIterable<Uint8Array>, known: Head[] = []): Promise<Verdict> {
  const lines = linesOf(bytes);
  const first = await lines.next();
  if (first.done) throw unreadable('The file is empty.');
  const kind = Kind.safeParse(first.value.value).data;
  if (!kind)
    throw unreadable(
      'This is not an audit trail as JSON Lines in UTF-8. A CSV file cannot be verified, and an archive has to be unpacked first.',
    );
  if (kind.version !== TRAIL_FILE.version)
    throw unreadable(`The file has version ${kind.version}, and this Workmate reads version ${TRAIL_FILE.version}.`);
  const { tenantId, head, witnessed, unchained } = read(first.value, Header);
  async function* links(): AsyncGenerator<Link> {
    for await (const line of lines) yield read(line, Link);
  }
  const heads = [head, witnessed, ...known].filter((each) => each !== null);
  return verifyChain({ tenantId, heads, unchained }, links());
}
