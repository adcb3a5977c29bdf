import { servingUrl } from '#libs/foundation';
import { keyOf } from '../key-text.js';

export function databaseUrlIn(variable: string): string {
  const url = process.env[variable]?.trim() ?? '';
  if (/^postgres(ql)?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  throw new Error(`${variable} must look like postgres://USER@HOST:5432/DATABASE.`);
}

export function servingUrlFor(address: string): string {
  return servingUrl(address, keyOf(process.env.WORKMATE_MASTER_KEY, 'WORKMATE_MASTER_KEY'));
}
