import type { BotSettings } from '#libs/bots';
import type { Model } from '#libs/models';

const DEFAULTS = { share: 0.8, tokens: 200_000, pauseMinutes: 360 };
/** A session that has grown by less than this part of its window would be no smaller for being renewed. */
const LEAST_GROWTH = 1 / 20;
const LEAST_GROWTH_FOR_A_PAUSE = 1 / 8;
const NEARLY_FULL = 0.9;

export interface Size {
  openingTokens: number | null;
  contextTokens: number;
}

/** When a bot's sessions are renewed. */
export class SessionLimits {
  private readonly settings: typeof DEFAULTS;
  private readonly modelWindow: number;
  /** Some providers count the longest answer against the window. */
  private readonly roomForInput: number;

  constructor(
    { contextTokens, maxOutputTokens }: Pick<Model, 'contextTokens' | 'maxOutputTokens'>,
    compaction: BotSettings['compaction'],
  ) {
    this.settings = { ...DEFAULTS, ...compaction };
    this.modelWindow = contextTokens;
    // Where the answer may be as long as the window, runtimes ask for far less.
    this.roomForInput = contextTokens - Math.min(maxOutputTokens, contextTokens / 4);
  }

  /** The model's window, or less where a fixed count comes first. All that a session opens with is measured by this. */
  get window(): number {
    return Math.min(this.modelWindow, this.settings.tokens / this.settings.share);
  }

  /** How long after its last turn a session is renewed, if at all. After a pause the provider's cache is gone, and all of it would be paid for again. */
  renewalAfterMs({ openingTokens, contextTokens }: Size): number | undefined {
    const growth = (contextTokens - (openingTokens ?? 0)) / this.window;
    if (contextTokens > Math.min(this.settings.share * this.window, 0.95 * this.roomForInput) && growth >= LEAST_GROWTH)
      return 0;
    return growth >= LEAST_GROWTH_FOR_A_PAUSE ? this.settings.pauseMinutes * 60_000 : undefined;
  }

  /** For a turn that is about to begin, where its request is long or the model has just become a smaller one. */
  lacksRoom({ openingTokens, contextTokens }: Size, requestTokens: number): boolean {
    const needed = contextTokens + requestTokens;
    const wouldShrink =
      contextTokens > this.modelWindow || needed - (openingTokens ?? needed) >= LEAST_GROWTH * this.modelWindow;
    return (
      needed > Math.min(Math.max(NEARLY_FULL, this.settings.share) * this.modelWindow, this.roomForInput) && wouldShrink
    );
  }
}
