import { MasterKey, servingUrl } from '#libs/foundation';

export function databaseUrlIn(variable: string): string {
  const url = process.env[variable]?.trim() ?? '';
  if (/^postgres(ql)?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  throw new Error(`${variable} must look like postgres://USER@HOST:5432/DATABASE.`);
}

export function servingUrlFor(address: string): string {
  const { data: key, error } = MasterKey.safeParse(process.env.WORKMATE_MASTER_KEY?.trim() ?? '');
  if (error) throw new Error(`WORKMATE_MASTER_KEY ${error.issues.at(-1)?.message}.`);
  return servingUrl(address, Buffer.from(key, 'base64'));
}
