import * as fc from 'fast-check';
import { maskEventStream } from './event-stream.js';
import { Mask, MASKED } from './mask.js';

const KEY = `sk-proj-${'Zx9/Qw+7?Lm>3'.repeat(3)}&"tail\\of'it~${'k4Tn8Vb2'.repeat(6)}0`;
const mask = new Mask([KEY, '密钥-加密用的-0123456789']);
const SEEDED = { seed: 7, numRuns: 200 };

const encoded = (text: string, encoding: BufferEncoding): string => Buffer.from(text).toString(encoding);
const wrapped = (text: string, width: number, by = '\n'): string =>
  text.replace(new RegExp(`.{${width}}`, 'g'), `$&${by}`);
const cutAt = (text: string, places: number[]): string[] =>
  [0, ...places.map((place) => place % text.length).sort((a, b) => a - b)].map((from, at, all) =>
    text.slice(from, all[at + 1]),
  );

it.each([
  ['as it is', KEY],
  ['in JSON', JSON.stringify(KEY)],
  ['in JSON within JSON', JSON.stringify(JSON.stringify(KEY))],
  ['in a URL', encodeURIComponent(KEY)],
  ['in a form', new URLSearchParams({ key: KEY }).toString()],
  ['in HTML', KEY.replace('&', '&amp;').replaceAll('>', '&gt;').replace('"', '&quot;').replace("'", '&#39;')],
  ['in hex', encoded(KEY, 'hex')],
  ['in spaced capital hex', wrapped(encoded(KEY, 'hex').toUpperCase(), 2, ' ')],
  ['in base64', encoded(`${KEY}\n`, 'base64')],
  ['in base64 after one byte', encoded(`:${KEY}`, 'base64')],
  ['in base64url after two bytes', encoded(`a:${KEY}!`, 'base64url')],
  ['in wrapped base64', wrapped(encoded(KEY, 'base64'), 76)],
  ['in wrapped base64 within JSON', JSON.stringify(wrapped(encoded(KEY, 'base64'), 64, '\r\n'))],
  ['in Chinese', '密钥-加密用的-0123456789'],
])('masks a secret %s', (_how, written) => {
  expect(mask.text(`Before ${written} after`)).toMatch(/^Before .{0,5}\[masked\].{0,8} after$/);
  expect(mask.isIn(Buffer.from(written))).toBe(true);
});

it('finds a secret in UTF-16, and across the chunks of a file', () => {
  const bytes = Buffer.from(`x ${KEY} y`, 'utf16le');
  const search = mask.searcher();
  expect([bytes.subarray(0, 40), bytes.subarray(40, 90), bytes.subarray(90)].map(search)).toEqual([false, false, true]);
});

it('takes the secrets out of credentials and header values, and leaves their other fields', () => {
  const credentials = { appId: 'cli_0123456789abcdef', appSecret: 'first-secret-1', botToken: 'second-secret-2' };
  const own = new Mask([JSON.stringify(credentials), 'Bearer third-secret-3']);
  expect(own.text('cli_0123456789abcdef first-secret-1 second-secret-2 third-secret-3')).toBe(
    `cli_0123456789abcdef ${MASKED} ${MASKED} ${MASKED}`,
  );
});

it.each(['', 'none', 'abc1234', 'not-needed', '            '])('does not take "%s" for a secret', (word) =>
  expect(new Mask([word]).text(`a ${word} b`)).toBe(`a ${word} b`),
);

it.each([
  ['reversed', Array.from(KEY).reverse().join('')],
  ['in part', KEY.slice(0, -1)],
  ['encoded twice', encoded(encoded(KEY, 'base64'), 'base64')],
])('does not recognise a secret %s, as the docs say', (_how, written) => expect(mask.text(written)).toBe(written));

it('masks values and names in JSON, and gives back the same value where there is nothing to mask', () => {
  const clean = { at: new Date(0), list: ['a', 1, null, NaN] };
  expect(mask.value(clean)).toBe(clean);
  expect(mask.value({ clean, [KEY]: [{ text: `<${KEY}>` }] })).toEqual({ clean, [MASKED]: [{ text: `<${MASKED}>` }] });
});

const secrets = fc.stringMatching(/^[!-[\]-~]{12,40}$/);
const around = fc.string({ unit: fc.constantFrom('\\', 'n', ' ', '"', 'a', '\n', '字') });

it('leaves no secret, whatever stands around it', () =>
  fc.assert(
    fc.property(secrets, around, around, (secret, before, after) => {
      const masked = new Mask([secret]).text(before + secret + after + secret);
      expect(masked).toContain(MASKED);
      expect(masked).not.toContain(secret.slice(1));
    }),
    SEEDED,
  ));

it('gives the same text wherever a stream is cut', () =>
  fc.assert(
    fc.property(around, fc.array(fc.nat(), { maxLength: 40 }), (between, places) => {
      const whole = `sk-pro ${KEY}${between} ${JSON.stringify(wrapped(encoded(KEY, 'base64'), 20))} sk`;
      let [shown, waiting] = ['', ''];
      for (const piece of cutAt(whole, places)) {
        const settled = mask.settledLength((waiting += piece));
        [shown, waiting] = [shown + mask.text(waiting.slice(0, settled)), waiting.slice(settled)];
      }
      expect(shown + mask.text(waiting)).toBe(mask.text(whole));
      expect(mask.pieces(cutAt(whole, places)).join('')).toBe(mask.text(whole));
    }),
    SEEDED,
  ));

it("masks a secret that is spread over a response's events, with another tool call's deltas between them", () => {
  const event = (index: number, text: string): string =>
    `data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [{ index, function: { arguments: text } }] } }] })}\r\n\r\n`;
  const deltas = cutAt(JSON.stringify({ command: `echo ${KEY}` }), [20, 25, 60, 61]);
  const untouched = 'data:{"other": "spacing"}\n\n';
  const masked = maskEventStream(mask, `${deltas.map((text) => event(0, text) + event(1, 'x')).join('')}${untouched}`);
  const calls = Array.from(
    masked.matchAll(/^data: (.*)/gm),
    ([, json = '']) => JSON.parse(json).choices[0].delta.tool_calls[0],
  );
  expect(calls.flatMap((call) => (call.index === 0 ? call.function.arguments : [])).join('')).toBe(
    `{"command":"echo ${MASKED}"}`,
  );
  expect(masked.endsWith(untouched)).toBe(true);
  expect(maskEventStream(mask, untouched)).toBe(untouched);
});

it.each(['Key abcd-1234', 'Token token=abcd-1234', 'SSWS  abcd-1234'])(
  'masks the key of the header %s alone',
  (header) => {
    expect(new Mask([header]).text('It is abcd-1234.')).toBe('It is [masked].');
  },
);
