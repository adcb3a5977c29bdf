const KEY = 'workmate-language';

const isChinese = (localStorage.getItem(KEY) ?? navigator.language).startsWith('zh');

/** Each text stands in both languages where it is used, so neither can be missing or fall behind. */
export const t = (en: string, zh: string): string => (isChinese ? zh : en);

/** The language holds for the life of the page, which lets texts be constants. */
export function switchLanguage(): void {
  localStorage.setItem(KEY, t('zh', 'en'));
  location.reload();
}
