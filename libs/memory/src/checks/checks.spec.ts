import { countCharacters, tidied } from './caps.js';
import { holdsSecret } from './secrets.js';
import { relativeDateIn } from './wording.js';

it.each([
  ['👨‍👩‍👧‍👦', 1],
  ['🇵🇹🏴󠁧󠁢󠁳󠁣󠁴󠁿', 2],
  ['e\u0301te\u0301', 3],
  ['库存𠮷', 3],
  [`a${'\u0301'.repeat(1599)}`, 100],
])('counts %j as %i characters, also once it is tidied', (text, count) => {
  expect([countCharacters(text), countCharacters(tidied(text))]).toEqual([count, count]);
});

it('keeps an entry to one line that hides nothing', () => {
  expect(tidied(' a\n#2 b\u202e\u{e0041}\0c ')).toBe('a #2 b c');
});

it.each([
  'My password is hunter2',
  'The password for the shared drive is marmalade.',
  'wifi password: Blue-Sky',
  'DB_PASSWORD=s3cr3t',
  'the PIN is 4821',
  'use the api key 9f8e7d6c5b',
  '数据库密码是abc123',
  '服务器的密码改成了：Ｘｙ１２３４',
  `sk-${'a1'.repeat(12)}`,
  'postgres://app:topsecret@db.example/x',
  '4111 1111 1111 1111',
  '我的身份证是11010519491231002X',
  'aB3dE5fG7hI9jK1lM3nO5pQ7',
])('takes %j for a secret', (text) => expect(holdsSecret(text)).toBe(true));

it.each([
  'The password is rotated every month.',
  'Passwords are kept in the vault.',
  'The password policy is strict.',
  'Never put a password in a ticket.',
  'Our token budget is 200000 a day.',
  'Pin the version to 1.19.5',
  '密码每三个月改一次',
  '密码统一放在Vault里',
  'Order 4111111111111112 is late.',
  'The release is commit 069812e4f1c2d3a4b5c6d7e8f9a0b1c2d3e4f5a6.',
  'The plan is at https://docs.example/d/aB3dE5fG7hI9jK1lM3nO5pQ7',
  'Call Lin on 13800138000.',
])('takes %j for none', (text) => expect(holdsSecret(text)).toBe(false));

it.each([
  ['Due next Friday', 'next Friday'],
  ['下周三交付', '下周'],
  ['Due tomorrow, 2026-03-11', undefined],
  ["Send last month's sales on every first", undefined],
])('finds in %j the relative date %j', (text, found) => expect(relativeDateIn(text)).toBe(found));
