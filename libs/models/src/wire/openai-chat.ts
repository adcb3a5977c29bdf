import { z } from 'zod';
import { CacheDetails, openAiConventions, splitInput } from './openai.js';
import { bytesOf, capped, count, lenient, ProviderError, refuseUnpriced, type WireApi } from './wire-api.js';

const Said = lenient(
  z.object({
    content: lenient(z.string()),
    reasoning_content: lenient(z.string()),
    tool_calls: lenient(z.array(z.object({ function: lenient(z.object({ arguments: lenient(z.string()) })) }))),
    function_call: lenient(z.object({})),
  }),
);

const Chunk = z.object({
  error: lenient(ProviderError),
  choices: lenient(z.array(z.object({ delta: Said, message: Said, finish_reason: lenient(z.string()) }))),
  usage: lenient(
    z.object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: CacheDetails,
      prompt_cache_hit_tokens: lenient(count),
    }),
  ),
});

const UsageOnly = z.object({ choices: z.tuple([]), usage: z.object({}) });
const AsksForUsage = z.object({ stream_options: z.object({ include_usage: z.literal(true) }) });

export const openAiChat: WireApi = {
  ...openAiConventions,
  path: '/chat/completions',

  bound({ n: _choices, ...body }, limit) {
    refuseUnpriced(body, ['function', 'custom'], ['web_search_options', 'audio']);
    const caps = ['max_completion_tokens', 'max_tokens'].filter((field) => field in body);
    for (const field of caps.length > 0 ? caps : ['max_tokens']) body[field] = capped(body[field], limit);
    return body.stream ? { ...body, stream_options: { include_usage: true } } : body;
  },

  read(event, reading) {
    const { error, choices = [], usage } = Chunk.safeParse(event).data ?? {};
    reading.error ??= error;
    for (const { delta, message, finish_reason: reason } of choices) {
      const {
        content,
        reasoning_content: reasoning,
        tool_calls: calls = [],
        function_call: legacyCall,
      } = delta ?? message ?? {};
      reading.generatedBytes += bytesOf(content, reasoning, ...calls.map((call) => call.function?.arguments));
      reading.hasToolCall ||= calls.length > 0 || legacyCall !== undefined;
      if (reason === 'insufficient_system_resource')
        reading.error = { message: 'The provider ran out of capacity.', type: 'server_error', code: reason };
      else if (reason || message) reading.finished = true;
    }
    if (!usage) return;
    // DeepSeek names its cache hits twice.
    const cacheRead = usage.prompt_cache_hit_tokens ?? usage.prompt_tokens_details?.cached_tokens ?? 0;
    reading.tokens = splitInput(
      usage.prompt_tokens,
      cacheRead,
      usage.prompt_tokens_details?.cache_write_tokens ?? 0,
      usage.completion_tokens,
    );
    // Some servers report a running total on every chunk.
    reading.counted = reading.finished || choices.length === 0;
  },

  isUnasked: (event, asked) => UsageOnly.safeParse(event).success && !AsksForUsage.safeParse(asked).success,

  question: (instructions, input, maxTokens) => ({
    messages: [
      { role: 'system', content: instructions },
      { role: 'user', content: input },
    ],
    max_tokens: maxTokens,
  }),

  answerIn: (response) => Chunk.safeParse(response).data?.choices?.[0]?.message?.content ?? '',
};
