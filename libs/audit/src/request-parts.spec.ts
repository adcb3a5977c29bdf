import { sha256 } from '#libs/foundation';
import { Mask } from '#libs/masking';
import { RequestParts } from './request-parts.js';

const SECRET = 'sk-example-0123456789';
const fresh = () => new RequestParts(new Mask([SECRET]));
const asking = (...texts: string[]) => ({ model: 'm1', messages: texts.map((content) => ({ content })), tools: [] });

it('parts a request in the same way, whatever came before it', () => {
  const requests = [
    asking('a'),
    asking('a', SECRET, 'b'),
    asking('a', SECRET, 'b', 'c'),
    asking('x', SECRET, 'b'),
    asking(),
  ];
  const parts = fresh();
  expect(requests.map((request) => parts.of(request))).toEqual(requests.map((request) => fresh().of(request)));
});

it('shares the beginning of a list, and nothing after an item that has changed', () => {
  const parts = fresh();
  const [first, longer, changed] = [asking('a', 'b'), asking('a', 'b', 'c'), asking('x', 'b')].map((request) =>
    parts.of(request).chains.map(({ hash }) => hash),
  );
  expect([longer?.slice(0, 2), changed?.filter((hash) => first?.includes(hash))]).toEqual([first, []]);
});

it('masks a secret each time that it is repeated, and gives that request a hash of its own', () => {
  const parts = fresh();
  expect(parts.of(asking('a'))).toMatchObject({ rest: { messages: null, tools: [] }, maskedSha256: undefined });
  parts.of(asking(SECRET));
  const { chains, maskedSha256 } = parts.of(asking(SECRET, 'b'));
  expect(chains.map(({ body }) => body)).toEqual(['{"content":"[masked]"}', '{"content":"b"}']);
  expect(maskedSha256).toBe(sha256(JSON.stringify(asking('[masked]', 'b'))));
});
