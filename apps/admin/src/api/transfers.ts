import { t } from '../language';
import { ApiError } from './client';

export const MAX_UPLOAD_MB = 50;

/** Before a byte is sent. */
export function refuseLarger(megabytes: number, name: string, size: number): void {
  if (size > megabytes * 2 ** 20)
    throw new ApiError(
      413,
      'body_too_large',
      t(`The limit is ${megabytes} MB, which ${name} exceeds.`, `${name} 超出了 ${megabytes} MB 的上限。`),
    );
}

/** Never under a type that the browser would open in this origin. */
export function saveAs(name: string, content: Blob | string): void {
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
