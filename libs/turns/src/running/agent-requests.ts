import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { actOf, type Elicitation, judge } from '#libs/agents';
import { CARD_LIMITS } from '#libs/turn-view';
import { WORDS } from '../control/words.js';
import { numbered } from './ask-choice.js';
import type { Workplace } from './workplace.js';

/** Nobody could read more than this before deciding. */
const LONGEST_DETAIL = 1_000_000;

const isRecord = (value: unknown): value is object => typeof value === 'object' && value !== null;

function merged(earlier: ToolCallUpdate | undefined, later: ToolCallUpdate): ToolCallUpdate {
  const given = Object.fromEntries(Object.entries(later).filter(([, value]) => value !== null && value !== undefined));
  const rawInput =
    isRecord(earlier?.rawInput) && isRecord(later.rawInput)
      ? { ...earlier.rawInput, ...later.rawInput }
      : (later.rawInput ?? earlier?.rawInput);
  return { ...earlier, ...given, toolCallId: later.toolCallId, rawInput };
}

/** Answers what an agent asks over ACP: by its bot's tier, by what people have always allowed, or by asking them. */
export class AgentRequests {
  /** A request need not repeat what its tool call has reported. */
  private readonly running = new Map<string, ToolCallUpdate>();

  constructor(
    private readonly place: Workplace,
    private readonly checkout: string,
    private readonly alsoReadable: string[],
  ) {}

  note(update: SessionUpdate): void {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const { toolCallId, title, kind, locations, rawInput, status } = update;
    if (status === 'completed' || status === 'failed') this.running.delete(toolCallId);
    else
      this.running.set(
        toolCallId,
        merged(this.running.get(toolCallId), { toolCallId, title, kind, locations, rawInput }),
      );
  }

  async mayUse(request: ToolCallUpdate): Promise<boolean> {
    const { claim, log } = this.place;
    const { tier, safeCommands } = claim.bot.settings;
    const toolCall = merged(this.running.get(request.toolCallId), request);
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
    const { claim, asker } = this.place;
    const { kind, detail, pattern } = actOf(toolCall, this.checkout);
    if (detail.length > LONGEST_DETAIL) return false;
    const summary = WORDS[claim.turn.terms.language].wants[kind](claim.bot.settings.name);
    const answer = await asker.ask({
      kind: 'permission',
      summary,
      detail,
      patternKey: pattern.key,
      pattern: pattern.shown,
    });
    return answer === 'granted' || answer?.status === 'allowed' || answer?.status === 'always';
  }
}
