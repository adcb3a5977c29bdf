import { cellsOf } from './table';

it.each([
  ['commas', 'item,price\ncup,"1,5"\n'],
  ['semicolons and decimal commas', 'item;price\r\ncup;1,5\r\n'],
  ['tabs, a byte order mark and empty rows', '\ufeffitem\tprice\n\ncup\t1,5\n\n'],
])('reads a table with %s', (_how, text) => {
  expect(cellsOf(text)).toEqual([
    ['item', 'price'],
    ['cup', '1,5'],
  ]);
});
