import { t } from '../language';
import { ApiError } from './client';
import { CHINESE_CAUSES, CHINESE_PROBLEMS } from './problems.zh';

/** The API's validator speaks to programmers. */
const PLAIN_CAUSES: [RegExp, string][] = [
  [
    /^Too small: expected string to have >=1 .*|^Invalid input: expected .*received (undefined|null)/,
    'must be filled in',
  ],
  [/^Too big: expected string to have <=(\d+) .*/, 'can have at most $1 characters'],
  [/^Too small: expected array.*/, 'needs at least one'],
  [/^Too big: expected array to have <=(\d+).*/, 'can have at most $1'],
  [/^Too small: expected number to be >=([\d.]+)/, 'must be at least $1'],
  [/^Too small: expected number to be >([\d.]+)/, 'must be more than $1'],
  [/^Too big: expected \w+ to be <=([\d.]+)/, 'can be at most $1'],
  [/^Invalid input: expected (number|int).*/, 'must be a whole number'],
];

function rewritten(text: string, rules: [RegExp, string][]): string | undefined {
  const rule = rules.find(([pattern]) => pattern.test(text));
  return rule && text.replace(...rule);
}

const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** What the API has said, in the reader's language where the console knows it. */
export function wordsFor({ code, message }: { code: string; message: string }): string {
  const [kind = '', detail = ''] = code.split(/:(.*)/);
  const plain = rewritten(message, PLAIN_CAUSES) ?? message;
  const chinese = rewritten(plain, CHINESE_CAUSES) ?? CHINESE_PROBLEMS[kind]?.replace('$1', detail);
  return t(sentence(plain), chinese ?? sentence(plain));
}

export interface Cause {
  field: string | undefined;
  text: string;
}

/** The API writes "field: cause; field: cause". */
export function causesOf(error: unknown): Cause[] {
  if (!(error instanceof ApiError))
    return [
      {
        field: undefined,
        text: t('Something went wrong. Reload the page, and try again.', '出了点问题，请刷新页面后重试。'),
      },
    ];
  return error.message.split(/; (?=[a-z][\w.]*: )/).map((part) => {
    const [, field, message = part] = /^([a-z][\w.]*): ([^]*)$/.exec(part) ?? [];
    return { field, text: wordsFor({ code: error.code, message }) };
  });
}

export const explain = (error: unknown): string =>
  causesOf(error)
    .map(({ text }) => text)
    .join(' ');
