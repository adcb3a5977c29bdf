import { type LogWriter, readWholeLog } from '#libs/audit';
import { hasCard, isQuiet, type Outbox, showCard } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { panelCard, pauseOfPanel, VIEWED_EVENTS, Viewer } from '#libs/turn-view';
import type { Claim } from './claim.js';

const LOOK_EVERY_MS = 250;
/** An answer with no tools that takes this long gets a panel too, so that it can be stopped. */
const SLOW_ANSWER_MS = 20_000;

/** Keeps a turn's panel on its platform in step with its log. In the built-in channel, clients fold the log themselves. */
export class LivePanel {
  private readonly viewer = new Viewer();
  private readonly openedAt = Date.now();
  private promptedAt: number | undefined;
  private drawnAt = 0;
  private isShown = false;
  private isDrawing = false;
  private hasChanged = true;
  private hasAsked = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly claim: Claim,
    private readonly log: LogWriter,
    private readonly outbox: Outbox,
  ) {}

  /** Takes over from the inbox, which shows a turn that is queued, or from an earlier attempt. */
  async open(): Promise<void> {
    const { conversation, turn } = this.claim;
    if (!conversation.channelId) return;
    this.isShown = await this.log.write(async (tx) => {
      const scope = { conversationId: conversation.id, turnId: turn.id };
      if (turn.attempts > 1) for await (const event of readWholeLog(tx, scope, VIEWED_EVENTS)) this.viewer.add(event);
      return hasCard(tx, turn.id);
    });
    this.log.onEvent = (event) => {
      this.viewer.add(event);
      if (event.type === 'prompt') this.promptedAt ??= Date.now();
      this.hasAsked ||= event.type === 'question_asked';
      this.hasChanged = true;
      if (event.type === 'question_settled') this.drawnAt = 0;
    };
    this.timer = setInterval(() => this.look(), LOOK_EVERY_MS);
  }

  /** At once, where it is wanted at all. */
  async draw(tx: TenantTx, isRoutine = false): Promise<void> {
    const { conversation, turn } = this.claim;
    const { view } = this.viewer;
    if (!conversation.channelId || !this.isWanted || (view.status === 'silent' && !this.isShown)) return;
    [this.isShown, this.hasChanged, this.drawnAt] = [true, false, Date.now()];
    const options = {
      turnId: turn.id,
      language: turn.terms.language,
      isQuiet: await isQuiet(tx, conversation.id),
      now: new Date(),
    };
    await showCard(tx, conversation, { ...turn.terms, turnId: turn.id }, turn.id, panelCard(view, options), isRoutine);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Where the bot has only overheard, it may yet say nothing, so only a plan or a question shows. */
  private get isWanted(): boolean {
    if (this.isShown || this.hasAsked) return true;
    if (this.claim.turn.terms.cause?.isMuted) return false;
    if (this.viewer.hasPlan) return true;
    const isSlow =
      this.promptedAt !== undefined && Date.now() - this.promptedAt > SLOW_ANSWER_MS && !this.viewer.view.endedAt;
    return this.claim.turn.terms.isAddressed && (this.viewer.hasSteps || isSlow);
  }

  private look(): void {
    const now = Date.now();
    if (this.isDrawing || !this.isWanted || now - this.drawnAt < pauseOfPanel(now - this.openedAt, this.hasChanged))
      return;
    if (!this.hasChanged && this.viewer.view.status === 'waiting') return;
    this.isDrawing = true;
    // One that fails is made up for by the next.
    void this.log
      .write((tx) => this.draw(tx, true))
      .then(
        () => this.outbox.wake(this.claim.tenant.id),
        () => undefined,
      )
      .finally(() => (this.isDrawing = false));
  }
}
