import { Readable } from 'node:stream';
import { hashOf, type Head, type Link } from './chain.js';
import { TRAIL_FILE, verifyTrailFile } from './trail-file.js';

const tenantId = '01900000-0000-7000-8000-000000000000';

function chain(words: string[]) {
  const links: Link[] = [];
  for (const [index, word] of words.entries()) {
    const link = {
      position: index + 1,
      id: `id${index}`,
      at: 'now',
      action: 'signed_in',
      actorId: null,
      memberId: null,
      data: `"${word}"`,
    };
    links.push({ ...link, hash: hashOf(links.at(-1)?.hash ?? '', tenantId, link) });
  }
  return links;
}

const LINKS = chain(['a', '茶', 'c', 'd']);
const fileOf = (links: Link[], header: object = {}) =>
  [{ ...TRAIL_FILE, tenantId, exportedAt: 'now', head: LINKS[3], witnessed: null, unchained: 0, ...header }, ...links]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
const verify = (text: string, known?: Head[]) => verifyTrailFile(Readable.from([Buffer.from(text)]), known);

it.each([
  ['a changed entry', fileOf(LINKS.with(1, { ...LINKS[1], actorId: 'someone' })), [['changed', 2]]],
  ['a missing entry', fileOf(LINKS.toSpliced(1, 1)), [['missing', 2]]],
  ['a repeated entry', fileOf(LINKS.toSpliced(1, 0, LINKS[1])), [['changed', 2]]],
  ['a cut-off end', fileOf(LINKS.slice(0, 2)), [['cut_off', 3]]],
  ['a chain that was hashed anew', fileOf(chain(['a', 'x', 'c', 'd'])), [['rewritten', 4]]],
  ['entries beside the chain', fileOf(LINKS, { unchained: 1 }), [['unchained', null]]],
])('finds %s', async (_name, text, faults) => {
  expect((await verify(text)).faults.map(({ code, position }) => [code, position])).toEqual(faults);
});

it('finds a file that was forged as a whole only by a head from elsewhere', async () => {
  const forged = chain(['a', 'x', 'c', 'd']);
  const text = fileOf(forged, { head: forged[3] });
  expect([(await verify(text)).intact, (await verify(text, [LINKS[2]])).intact]).toEqual([true, false]);
});

it.each(['\r\n', '\r'])('reads a file with a BOM, %j and blank lines, in pieces of one byte', async (end) => {
  const bytes = Buffer.from(`\ufeff${end}${fileOf(LINKS).replaceAll('\n', `${end} ${end}`).trimEnd()}`);
  const verdict = await verifyTrailFile(Readable.from([...bytes].map((byte) => Buffer.of(byte))));
  expect(verdict).toEqual({ intact: true, entries: 4, head: { position: 4, hash: LINKS[3].hash }, faults: [] });
});

it.each([
  ['', 'is empty'],
  ['position,at\r\n', 'CSV file cannot be verified'],
  [fileOf([], { version: 2 }), 'has version 2'],
  [fileOf(LINKS).slice(0, -9), 'Line 5 is not JSON'],
  [`${fileOf([])}{}`, 'Line 2: position'],
  ['x'.repeat(1_000_001), 'longer than a million'],
])('names what makes file %# unreadable', (text, cause) => expect(verify(text)).rejects.toThrow(cause));
