import { fileName } from './attachments.js';

it.each([
  ['库存 报表(终).xlsx', '库存 报表(终).xlsx'],
  ['-rf $(x) *.txt', '-rf $(x) *.txt'],
  ['../a\nb\0', '.._a_b\uFFFD'],
  ['..', 'file'],
  [' ', 'file'],
  [`${'库'.repeat(200)}.xlsx`, `${'库'.repeat(78)}.xlsx`],
  ['🙂'.repeat(100), '🙂'.repeat(60)],
])('a file named %j is stored as %j', (given, stored) => {
  expect(fileName(given)).toBe(stored);
});
