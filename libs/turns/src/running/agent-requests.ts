import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { actOf, type Elicitation, judge, RunningCalls } from '#libs/agents';
import { CARD_LIMITS } from '#libs/turn-view';
import { WORDS } from '../control/words.js';
import { numbered } from './ask-choice.js';
import type { Workplace } from './workplace.js';

/** Nobody could read more than this before deciding. */
const LONGEST_DETAIL = 1_000_000;

/** Answers what an agent asks over ACP: by its bot's tier, by what people have always allowed, or by asking them. */
export class AgentRequests {
  readonly calls = new RunningCalls();

  constructor(
    private readonly place: Workplace,
    private readonly checkout: string,
    private readonly alsoReadable: string[],
  ) {}

  async mayUse(request: ToolCallUpdate): Promise<boolean> {
    const { claim, log } = this.place;
    const { tier, safeCommands } = claim.bot.settings;
    const toolCall = this.calls.whole(request);
    const verdict = judge(tier, toolCall, this.checkout, this.alsoReadable, safeCommands);
    const allowed = verdict === 'ask' ? await this.askLeave(toolCall) : verdict === 'allow';
    log.add({ type: 'permission', data: { tier, verdict, allowed }, payload: toolCall });
    return allowed;
  }

  /** Resolves with each field's picked place, if the person picks in time. */
  async pick({ message, fields }: Elicitation): Promise<number[] | undefined> {
    if (fields.length > CARD_LIMITS.selects || fields.some(({ options }) => options.length > CARD_LIMITS.options))
      return undefined;
    const groups = fields.map(({ title, options }) =>
      numbered(
        title,
        options.map(({ label }) => label),
      ),
    );
    const isShort = message.length <= 200 && !message.includes('\n');
    const summary = (isShort && message.trim()) || WORDS[this.place.claim.turn.terms.language].whichOne;
    const question = await this.place.asker.ask({
      kind: 'choice',
      summary,
      detail: isShort ? '' : message.slice(0, LONGEST_DETAIL),
      groups,
    });
    return typeof question === 'object' && question.status === 'picked' ? question.picks.map(Number) : undefined;
  }

  private async askLeave(toolCall: ToolCallUpdate): Promise<boolean> {
    const { claim, asker, runtime } = this.place;
    const { machine } = runtime;
    const { kind, detail, pattern } = actOf(toolCall, this.checkout);
    if (detail.length > LONGEST_DETAIL) return false;
    const summary = WORDS[claim.turn.terms.language].wants[kind](claim.bot.settings.name);
    const answer = await asker.ask({
      kind: 'permission',
      summary,
      detail,
      // What has been allowed for good elsewhere says nothing of someone's machine.
      patternKey: machine ? `${machine.place.key} ${pattern.key}` : pattern.key,
      pattern: pattern.shown,
      ...(machine && { ownerId: machine.ownerId }),
    });
    return answer === 'granted' || answer?.status === 'allowed' || answer?.status === 'always';
  }
}
