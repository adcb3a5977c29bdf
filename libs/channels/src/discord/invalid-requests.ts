const WINDOW_MS = 600_000;

/** Discord blocks an IP address, and so every tenant, after 10,000 answers of 401, 403 or 429 in ten minutes. */
export class InvalidRequests {
  private times: number[] = [];

  constructor(private readonly most: number) {}

  note(status: number): void {
    if ([401, 403, 429].includes(status)) this.times = [...this.times, Date.now()].slice(-this.most);
  }

  /** Until the next call may be risked. */
  get waitMs(): number {
    const oldest = this.times.at(-this.most);
    return oldest === undefined ? 0 : Math.max(0, oldest + WINDOW_MS - Date.now());
  }
}
