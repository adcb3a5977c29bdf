import { z } from 'zod';
import { mergedCall } from '#libs/agents';

/** One tool call of an agent, as it reported it. */
export const Step = z
  .object({
    tool: z.string(),
    kind: z.string(),
    title: z.string(),
    input: z.unknown(),
    status: z.enum(['completed', 'failed', 'unfinished']),
    output: z.string(),
  })
  .meta({ id: 'Step' });
export type Step = z.infer<typeof Step>;

const Text = z.object({ content: z.object({ text: z.string() }) });
const Update = z.object({
  sessionUpdate: z.literal(['tool_call', 'tool_call_update']),
  toolCallId: z.string(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  rawInput: z.unknown().optional(),
  content: z.array(z.unknown()).nullish(),
});

/** Folds ACP updates, in the order in which their calls began. A call's first title is its tool's name. */
export function stepsOf(updates: unknown[]): Step[] {
  const steps = new Map<string, Step>();
  for (const raw of updates) {
    const update = Update.safeParse(raw).data;
    if (!update) continue;
    const { toolCallId, title, kind, status, rawInput, content } = update;
    const known = steps.get(toolCallId);
    steps.set(toolCallId, {
      tool: known?.tool ?? title ?? 'tool',
      kind: kind ?? known?.kind ?? 'other',
      title: title ?? known?.title ?? '',
      input: mergedCall({ toolCallId, rawInput: known?.input }, { toolCallId, rawInput }).rawInput,
      status: status === 'completed' || status === 'failed' ? status : (known?.status ?? 'unfinished'),
      output:
        content?.flatMap((part) => Text.safeParse(part).data?.content.text ?? []).join('\n') ?? known?.output ?? '',
    });
  }
  return [...steps.values()];
}
