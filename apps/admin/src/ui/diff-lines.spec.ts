import { diffLines } from './diff-lines';

it('tells a removed line that looks like a header from the header, and spells out what would hide text', () => {
  const diff = [
    'diff --git a/a b.md b/a b.md',
    'old mode 100644',
    'index 1..2',
    '--- a/a b.md',
    '+++ b/a b.md',
    '@@ -1 +1 @@',
    '--- a/rule',
    '+safe\u202e\ttext\r',
  ];
  expect(diffLines(diff.join('\n')).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'file a b.md',
    'place old mode 100644',
    'place @@ -1 +1 @@',
    'removed --- a/rule',
    'added +safe⟨U+202E⟩\ttext',
  ]);
});
