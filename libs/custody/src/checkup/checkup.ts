/** In the order in which they run. */
export const CHECKS = [
  'settings',
  'programs',
  'data-folder',
  'sandbox',
  'redis',
  'database',
  'schema',
  'roles',
  'connections',
  'master-key',
  'processes',
  'repositories',
  'turns',
  'deliveries',
  'channels',
  'address',
] as const;
export type Check = (typeof CHECKS)[number];

export interface Result {
  status: 'ok' | 'skipped' | 'warning' | 'failure';
  message: string;
  /** What to do about a warning or a failure. */
  remedy?: string;
}

export interface Finding extends Result {
  check: Check;
}

export const fine = (message: string): Result => ({ status: 'ok', message });
export const skipped = (message: string): Result => ({ status: 'skipped', message });
export const warning = (message: string, remedy: string): Result => ({ status: 'warning', message, remedy });
export const failure = (message: string, remedy: string): Result => ({ status: 'failure', message, remedy });

const MOST_NAMED = 10;

/** A heading, and a line for each of the first few. */
export function listed(heading: string, items: string[]): string {
  const more = items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [];
  return [`${heading}:`, ...items.slice(0, MOST_NAMED), ...more].join('\n  ');
}

/** Runs checks so that none can end the others, and tells each finding at once. */
export class Checkup {
  constructor(
    private readonly leftOut: Check[],
    private readonly tell: (finding: Finding) => void,
  ) {}

  /** An error of `look` is a failure, with `remedy`. */
  async run(
    check: Check,
    look: () => Result[] | Promise<Result[]>,
    remedy = 'Mend the failures above, or what this message names, and run this again.',
  ): Promise<void> {
    const results = this.leftOut.includes(check)
      ? [skipped('Left out, as asked.')]
      : await Promise.try(look).catch((error: NodeJS.ErrnoException) => [
          failure(error.message || (error.code ?? error.name), remedy),
        ]);
    for (const result of results) this.tell({ check, ...result });
  }

  /** For a failure that leaves nothing for the checks after it to look at, up to `last`. It cannot be left out. */
  stop(check: Check, result: Result, last: Check = 'address'): void {
    this.tell({ check, ...result });
    for (const later of CHECKS.slice(CHECKS.indexOf(check) + 1, CHECKS.indexOf(last) + 1))
      this.tell({ check: later, ...skipped(`Not checked, because of "${check}".`) });
  }
}
