import { parse } from 'csv-parse/sync';
import { toCsv } from './csv.js';

it.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', '\r=1'])('keeps the cell %j text', (cell) => {
  expect(parse(toCsv([[cell]]), { bom: true })).toEqual([[`'${cell}`]]);
});

it('leaves numbers and other text as they are', () => {
  expect(toCsv([['-12.50', 3, null, '库存;"a"\nb']])).toBe('\ufeff"-12.50",3,,"库存;""a""\nb"\r\n');
  expect(toCsv([['a']], { continues: true })).toBe('"a"\r\n');
});
