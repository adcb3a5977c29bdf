import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';

const isRecord = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** An update says only what has changed. */
export function mergedCall(earlier: ToolCallUpdate | undefined, later: ToolCallUpdate): ToolCallUpdate {
  const given = Object.fromEntries(Object.entries(later).filter(([, value]) => value !== null && value !== undefined));
  const rawInput =
    isRecord(earlier?.rawInput) && isRecord(later.rawInput)
      ? { ...earlier.rawInput, ...later.rawInput }
      : (later.rawInput ?? earlier?.rawInput);
  return { ...earlier, ...given, toolCallId: later.toolCallId, rawInput };
}

/** The tool calls that an agent has under way. A request for leave need not repeat what its call has reported. */
export class RunningCalls {
  private readonly running = new Map<string, ToolCallUpdate>();

  note(update: SessionUpdate): void {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const { toolCallId, title, kind, locations, rawInput, status } = update;
    if (status === 'completed' || status === 'failed') this.running.delete(toolCallId);
    else this.running.set(toolCallId, this.whole({ toolCallId, title, kind, locations, rawInput }));
  }

  whole(request: ToolCallUpdate): ToolCallUpdate {
    return mergedCall(this.running.get(request.toolCallId), request);
  }
}
