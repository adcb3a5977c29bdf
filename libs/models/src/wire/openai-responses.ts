import { z } from 'zod';
import { CacheDetails, openAiConventions, splitInput } from './openai.js';
import { bytesOf, capped, count, lenient, ProviderError, refuseUnpriced, TextParts, type WireApi } from './wire-api.js';

const Item = z.object({ type: z.string() });

const Response = z.object({
  status: lenient(z.string()),
  error: lenient(ProviderError),
  output: lenient(z.array(Item)),
  usage: lenient(z.object({ input_tokens: count, output_tokens: count, input_tokens_details: CacheDetails })),
});

const Event = Response.extend({
  type: lenient(z.string()),
  delta: lenient(z.string()),
  item: lenient(Item),
  response: lenient(Response),
});

const Answer = z.object({ output: z.array(z.object({ content: lenient(TextParts) })) });

export const openAiResponses: WireApi = {
  ...openAiConventions,
  path: '/responses',

  bound(body, limit) {
    // State kept by the provider is input that the log would not hold.
    refuseUnpriced(
      body,
      ['function', 'custom', 'namespace', 'local_shell', 'apply_patch'],
      ['previous_response_id', 'conversation', 'background', 'prompt'],
    );
    return { ...body, max_output_tokens: capped(body.max_output_tokens, limit) };
  },

  read(raw, reading) {
    const event = Event.safeParse(raw).data;
    if (!event) return;
    const { status, error, output = [], usage } = event.response ?? event;
    reading.error ??= error ?? (event.type === 'error' ? ProviderError.parse(raw) : undefined);
    reading.generatedBytes += bytesOf(event.delta);
    reading.hasToolCall ||= [event.item, ...output].some((item) => item?.type.endsWith('_call'));
    reading.finished ||= event.type
      ? ['response.completed', 'response.incomplete'].includes(event.type)
      : status === 'completed' || status === 'incomplete';
    if (!usage) return;
    const details = usage.input_tokens_details;
    reading.tokens = splitInput(
      usage.input_tokens,
      details?.cached_tokens ?? 0,
      details?.cache_write_tokens ?? 0,
      usage.output_tokens,
    );
    reading.counted = reading.finished || reading.error !== undefined;
  },

  question: (instructions, input, maxTokens) => ({
    instructions,
    input: [{ role: 'user', content: input }],
    max_output_tokens: maxTokens,
    store: false,
  }),

  answerIn: (response) => (Answer.safeParse(response).data?.output ?? []).map(({ content }) => content).join(''),
};
