import { languageOf } from './language.js';

it.each([
  ['帮忙看看', 'zh'],
  ['把这个 pull request 合并一下', 'zh'],
  ['Please send the report to 小林', 'en'],
  ['@小林 what is the stock', 'en'],
  ['ok', undefined],
  ['https://stock.example/a/long/path', undefined],
  ['', undefined],
])('%j is %s', (text, language) => {
  expect(languageOf(text)).toBe(language);
});
