import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { type Context, context, type Span, SpanKind } from '@opentelemetry/api';
import { addContent, inSpan, markFailed, startSpan } from '#libs/foundation';
import { providerNameOf } from '#libs/models';
import type { Workplace } from './workplace.js';

/** A call's title is a command or a file's name, so a tool goes by its kind. The sandbox can send any word as that. */
const TOOL_KINDS = new Set(['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'switch_mode']);
/** It can also report calls without end. */
const MOST_TOOL_SPANS = 1000;

const textPart = (content: string): object[] => [{ type: 'text', content }];

/** An agent's work in one turn, by the GenAI conventions: its prompts, and the tools that it says it runs. */
export class AgentSpans {
  private active: Context = context.active();
  /** Null for a call that has ended, of which an agent may still send news. */
  private readonly tools = new Map<string, Span | null>();

  constructor(private readonly place: Workplace) {}

  /** What comes over the link carries no context, or that of the turn that opened the link. */
  within<Result>(work: () => Result): Result {
    return context.with(this.active, work);
  }

  prompting(text: string, prompt: () => Promise<string>): Promise<string> {
    const { claim, model, runtime, gateway } = this.place;
    const { bot, turn, mask } = claim;
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': providerNameOf(model),
      'gen_ai.request.model': model.id,
      'gen_ai.agent.id': bot.id,
      'gen_ai.agent.name': bot.slug,
      'gen_ai.agent.version': String(turn.revision),
      'gen_ai.conversation.id': turn.conversationId,
      'workmate.runtime': runtime.name,
    };
    const outer = this.active;
    return inSpan(`invoke_agent ${bot.slug}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
      gateway.traceContext = this.active = context.active();
      addContent(span, 'gen_ai.input.messages', mask, [{ role: 'user', parts: textPart(text) }]);
      try {
        const answer = await prompt();
        const said = { role: 'assistant', parts: textPart(answer), finish_reason: 'stop' };
        addContent(span, 'gen_ai.output.messages', mask, [said]);
        return answer;
      } finally {
        gateway.traceContext = this.active = outer;
        for (const id of this.tools.keys()) this.endTool(id, 'unfinished');
        this.tools.clear();
      }
    });
  }

  note(update: SessionUpdate): void {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const { toolCallId: id, kind, status, rawInput, rawOutput, content } = update;
    if (update.sessionUpdate === 'tool_call' && !this.tools.has(id) && this.tools.size < MOST_TOOL_SPANS) {
      const name = kind && TOOL_KINDS.has(kind) ? kind : 'other';
      const attributes = {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': name,
        'workmate.reported_by': 'agent',
      };
      this.tools.set(id, startSpan(`execute_tool ${name}`, { attributes }));
    }
    const span = this.tools.get(id);
    if (!span) return;
    const { mask } = this.place.claim;
    addContent(span, 'gen_ai.tool.call.arguments', mask, rawInput);
    if (status !== 'completed' && status !== 'failed') return;
    addContent(span, 'gen_ai.tool.call.result', mask, rawOutput ?? content);
    this.endTool(id, status === 'failed' ? 'tool_error' : undefined);
  }

  private endTool(id: string, errorType: string | undefined): void {
    const span = this.tools.get(id);
    if (span && errorType) markFailed(span, errorType);
    span?.end();
    this.tools.set(id, null);
  }
}
