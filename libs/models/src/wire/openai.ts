import { z } from 'zod';
import type { Tokens } from '#libs/billing';
import { count, lenient, type WireApi } from './wire-api.js';

export const CacheDetails = lenient(z.object({ cached_tokens: lenient(count), cache_write_tokens: lenient(count) }));

/** OpenAI's input total includes what was read from and written to the cache. */
export function splitInput(total: number, cacheRead: number, cacheWrite: number, output: number): Tokens {
  return { input: Math.max(0, total - cacheRead - cacheWrite), cacheRead, cacheWrite, output };
}

export const openAiConventions: Pick<WireApi, 'headers' | 'errorBody'> = {
  headers: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  errorBody: (code, message) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
};
