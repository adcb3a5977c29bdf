import { setTimeout as sleep } from 'node:timers/promises';
import { CodedError, shorten, storableText } from '#libs/foundation';
import type { Problem } from './port.js';

const ATTEMPTS = 5;
const FIRST_PAUSE_MS = 250;

/**
 * - `limited`: a rate limit; nothing was done
 * - `unclear`: no answer, or a server's fault; it may have been done
 * - `rejected`: not in this form, or no such thing
 * - `policy`: the company's content policy forbids it
 * - `room`: the bot cannot post there
 * - `scope`, `credentials`: an admin has to mend the app
 */
export type Trouble = 'limited' | 'unclear' | 'rejected' | 'policy' | 'room' | 'scope' | 'credentials';

/** It has no cause, as an SDK's errors hold tokens and people's words. */
export class PlatformError extends CodedError {
  constructor(
    readonly trouble: Trouble,
    code: string,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(code, shorten(storableText(message), 1000));
  }

  get problem(): Problem {
    return { code: this.code, message: this.message };
  }
}

export function isPassing(error: unknown): error is PlatformError & { trouble: 'limited' | 'unclear' } {
  return error instanceof PlatformError && (error.trouble === 'limited' || error.trouble === 'unclear');
}

/** For `.catch`: what the platform will never tell is undefined, while trouble that may pass is still thrown. */
export function unlessPassing(error: unknown): undefined {
  if (error instanceof PlatformError && !isPassing(error)) return undefined;
  throw error;
}

/** For `.catch`: what is gone or out of the bot's reach is undefined. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof PlatformError && (error.trouble === 'rejected' || error.trouble === 'room')) return undefined;
  throw error;
}

/** Repeats a call that only reads, while its trouble may pass. */
export async function patiently<Value>(call: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      if (!isPassing(error) || attempt === ATTEMPTS) throw error;
      await sleep(Math.max(error.retryAfterMs, FIRST_PAUSE_MS * 2 ** (attempt - 1)), undefined, { signal });
    }
  }
}
