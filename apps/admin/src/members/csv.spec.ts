import { toCsv } from './csv';

it('writes no cell that a spreadsheet would run', () => {
  expect(toCsv([['=1+1', '@a', 'say "hi"', '张三']])).toBe('\ufeff"\'=1+1","\'@a","say ""hi""","张三"\r\n');
});
