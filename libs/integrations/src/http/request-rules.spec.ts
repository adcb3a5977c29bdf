import { flawOf } from './request-rules.js';

it.each(['/../a', '/%252e%252e/a', '/..;/a', '//a.example', '/a b'])('refuses the path %s', (path) =>
  expect(flawOf('GET', path)).toMatch(/^A path/),
);

it.each(['/', '/a..b', '/a?up=../b'])('takes the path %s', (path) => expect(flawOf('GET', path)).toBeUndefined());
