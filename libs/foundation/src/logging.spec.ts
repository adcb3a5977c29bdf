import { describeError } from './logging.js';

it("keeps an error's kind, code and place, and none of what it quotes", () => {
  const cause = Object.assign(new TypeError('bad value "secret-one"\n    at secret-two'), {
    code: '22P02',
    parameters: ['secret-three'],
  });
  const described = describeError(new Error('secret-four', { cause }));
  expect(JSON.stringify(described)).not.toContain('secret-');
  expect(described).toMatchObject({
    cause: {
      type: 'TypeError',
      code: '22P02',
      stack: expect.arrayContaining([expect.stringContaining('logging.spec')]),
    },
  });
});
