import { t } from './language';

export const locale = t(navigator.language.startsWith('en-GB') ? 'en-GB' : 'en', 'zh-CN');
const dateTime = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });

export const fullTime = (time: string): string => dateTime.format(new Date(time));

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return t('just now', '刚刚');
  if (minutes < 60) return relative.format(-minutes, 'minute');
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), 'hour');
  return minutes < 7 * 24 * 60 ? relative.format(-Math.floor(minutes / 24 / 60), 'day') : fullTime(time);
}

export const count = (number: number): string => number.toLocaleString(locale);

/** `noun` is English and singular; `zh` is the measure word with its noun. */
export const several = (number: number, noun: string, zh: string): string =>
  `${count(number)} ${t(number === 1 ? noun : `${noun}s`, zh)}`;

export function duration(ms: number): string {
  if (ms < 60_000) return `${(Math.max(0, ms) / 1000).toFixed(ms < 10_000 ? 1 : 0)} ${t('s', '秒')}`;
  return `${Math.floor(ms / 60_000)} ${t('min', '分')} ${Math.floor(ms / 1000) % 60} ${t('s', '秒')}`;
}

export function bytes(size: number): string {
  if (size < 1024) return `${size} B`;
  if (size >= 2 ** 30) return `${(size / 2 ** 30).toFixed(1)} GB`;
  return size < 2 ** 20 ? `${(size / 1024).toFixed(1)} KB` : `${(size / 2 ** 20).toFixed(1)} MB`;
}

/** Rounded for reading. It is in whatever currency the providers' prices were entered in. */
export const money = (amount: string): string =>
  Number(amount).toLocaleString(locale, { minimumFractionDigits: 2, maximumFractionDigits: 6 });

export const slugOf = (name: string): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-')
    .slice(0, 63) ?? '';
