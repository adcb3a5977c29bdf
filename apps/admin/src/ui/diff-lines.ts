export interface DiffLine {
  kind: 'file' | 'place' | 'added' | 'removed' | 'same';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '@': 'place', '\\': 'place' };

/** Whoever approves a change has to see what would hide or reorder text. */
const spelledOut = (line: string): string =>
  line
    .replace(/\r$/, '')
    .replace(
      /(?!\t)[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu,
      (sign) => `⟨U+${sign.codePointAt(0)?.toString(16).toUpperCase()}⟩`,
    );

/** A unified diff, with each file's header cut down to its name and what git says of its mode. */
export function diffLines(diff: string): DiffLine[] {
  let isHeader = false;
  return (diff ? diff.split('\n').map(spelledOut) : []).flatMap((text): DiffLine[] => {
    if (text.startsWith('diff --git ')) {
      isHeader = true;
      return [{ kind: 'file', text: /^diff --git a\/(.*) b\/\1$/.exec(text)?.[1] ?? text.slice('diff --git '.length) }];
    }
    if (text.startsWith('@@')) isHeader = false;
    if (isHeader) return /^(index |--- |\+\+\+ |new file mode 100644)/.test(text) ? [] : [{ kind: 'place', text }];
    return [{ kind: KINDS[text.charAt(0)] ?? 'same', text }];
  });
}
