import { z } from 'zod';

export const Language = z.enum(['en', 'zh']);
export type Language = z.infer<typeof Language>;

/** Undefined where the text gives no hint, as with a bare mention, a number or "ok". */
export function languageOf(text: string): Language | undefined {
  const start = text.slice(0, 2000).replace(/@\S+|https?:\S+/g, '');
  const chinese = start.match(/\p{Script=Han}/gu)?.length ?? 0;
  const english = start.match(/[a-z]{2,}/gi)?.length ?? 0;
  // A Chinese sentence often holds English terms, and an English one a Chinese name.
  if (chinese > 0 && chinese >= english) return 'zh';
  return english >= 3 ? 'en' : undefined;
}
