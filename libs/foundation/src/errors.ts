/** An error that people may read: its message is plain words and its code is stable. */
export class CodedError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export type RefusalKind =
  'invalid' | 'unauthenticated' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'too_often' | 'upstream';

/** A request that is not carried out, for a reason that its sender can mend. */
export class Refusal extends CodedError {
  constructor(
    readonly kind: RefusalKind,
    code: string,
    message: string,
  ) {
    super(code, message);
  }
}

const HTTP_STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_often: 429,
  upstream: 502,
};

export function httpStatusOf(refusal: Refusal): number {
  return HTTP_STATUS[refusal.kind];
}

/** Also the answer for what exists but is not the caller's to know of. */
export function notFound(what: string): Refusal {
  return new Refusal('not_found', `${what}_not_found`, `There is no such ${what}.`);
}

export function slugTaken(what: string, slug: string): Refusal {
  return new Refusal('conflict', 'slug_taken', `There is already a ${what} with the slug "${slug}".`);
}

/** The database or the disk has failed, which is no fault of the work at hand. The same work may succeed later. */
export class Outage extends Error {
  constructor(cause: unknown) {
    super('The database or the disk is not available.', { cause });
  }
}

/** A full disk, or PostgreSQL's class 53: no disk, memory or connection is left. */
export function isOutOfResources(error: unknown): boolean {
  return error instanceof Error && 'code' in error && /^(ENOSPC|53\w{3})$/.test(String(error.code));
}
