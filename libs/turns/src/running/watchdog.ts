import { CodedError, type Config } from '#libs/foundation';

const CHECKS_PER_SILENCE = 4;
const MAX_OUTPUT_MB = 256;

function inWords(ms: number): string {
  return ms >= 120_000 ? `${Math.round(ms / 60_000)} minutes` : `${Math.round(ms / 1000)} seconds`;
}

/** Everything that can stop a turn from outside its agent, as one signal whose reason says why. */
export class Watchdog {
  private readonly stopped = new AbortController();
  readonly signal = this.stopped.signal;
  private deadline: NodeJS.Timeout | undefined;
  private overAt: number;
  private waits = 0;
  private waitingSince = 0;
  private lastHeard = 0;
  private output = 0;

  constructor(
    private readonly limits: Config['turns'],
    causes: AbortSignal[],
  ) {
    // Not AbortSignal.any: Node keeps such a signal for as long as it has a listener, and the whole turn with it.
    for (const cause of causes) cause.addEventListener('abort', () => this.stop(cause.reason as Error));
    this.overAt = performance.now() + limits.timeLimitMs;
    this.setDeadline();
  }

  stop(reason: Error): void {
    this.stopped.abort(reason);
  }

  heard(characters: number): void {
    this.lastHeard = performance.now();
    this.output += characters;
    if (this.output > MAX_OUTPUT_MB * 2 ** 20)
      this.stop(new CodedError('output_limit', `The agent was stopped, as it reported more than ${MAX_OUTPUT_MB} MB.`));
  }

  /** Stops the turn if the agent falls silent before `answer` comes. `isWorking` can vouch for a silent agent. */
  async during<Answer>(answer: Promise<Answer>, isWorking?: () => Promise<boolean>): Promise<Answer> {
    const { agentSilenceMs } = this.limits;
    this.heard(0);
    const timer = setInterval(() => {
      if (this.waits === 0 && performance.now() - this.lastHeard > agentSilenceMs) {
        this.stop(
          new CodedError(
            'agent_unresponsive',
            `The agent gave no sign of life for ${inWords(agentSilenceMs)}, and was stopped. Try again.`,
          ),
        );
      }
      void isWorking?.().then((working) => working && this.heard(0));
    }, agentSilenceMs / CHECKS_PER_SILENCE);
    return answer.finally(() => clearInterval(timer));
  }

  /** The time that a person takes to answer is not the agent's. */
  async excusing<Answer>(answer: Promise<Answer>): Promise<Answer> {
    if (this.waits++ === 0) this.waitingSince = performance.now();
    clearTimeout(this.deadline);
    try {
      return await answer;
    } finally {
      this.heard(0);
      if (--this.waits === 0) {
        this.overAt += performance.now() - this.waitingSince;
        this.setDeadline();
      }
    }
  }

  dispose(): void {
    clearTimeout(this.deadline);
    this.overAt = Infinity;
  }

  private setDeadline(): void {
    if (this.overAt === Infinity) return;
    const overdue = `The work was stopped at its time limit of ${inWords(this.limits.timeLimitMs)}. Ask for a smaller part of it.`;
    this.deadline = setTimeout(
      () => this.stop(new CodedError('time_limit', overdue)),
      Math.max(0, this.overAt - performance.now()),
    );
  }
}
