import { tracesOf } from '../erasing.js';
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
  'wifi password: bluesky',
  'The wifi password is set to Hunter2!x',
  'The password for db.prod.example.com is Hunter2!x',
  'Hunter2!x is the wifi password',
  'Wifi pw - Hunter2!x',
  'DB_PASS=Hunter2x',
  'The wifi password is Spring',
  'My CVV is 123',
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
  'Always pin node20 in CI',
  'Pin v2.3.1 of the SDK',
  'The API key is read-only',
  'Set max token to 4096',
  'Passwords go into 1Password, at vault.example.com',
  '密码管理用的是Bitwarden',
  '验证码服务商是Twilio',
  '密码长度为12-16位',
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
  ['The 2026 launch is tomorrow', 'tomorrow'],
  ['Invoices are due in 30 days', undefined],
  ['目前天津的线上周会看成本月报', undefined],
  ['Due tomorrow, 2026-03-11', undefined],
  ["Send last month's sales on every first", undefined],
])('finds in %j the relative date %j', (text, found) => expect(relativeDateIn(text)).toBe(found));

const CLUES = {
  phrases: ['Ann has diabetes', 'in Berlin', 'Her locker is number 48213', '财务部'],
  gists: [['diab'], ['lock', 'numb', '48213']],
};

it.each([
  ['Sorry about the diabetes.', true, false],
  ['48213', true, false],
  ['She said "Her locker is number 48213".', true, true],
  ['Sure Ann, here is the number.', false, false],
  ['The fair is in Berlin. 财务部明天团建', false, false],
])('after erasing, %j goes from the bot: %s, and from a person: %s', (text, fromBot, fromPerson) => {
  expect([tracesOf(CLUES).isEchoedIn(text), tracesOf(CLUES).isRepeatedIn(text)]).toEqual([fromBot, fromPerson]);
});
