import { z } from 'zod';
import { NO_TOKENS, type Tokens } from '#libs/billing';
import { bytesOf, capped, count, lenient, ProviderError, refuseUnpriced, TextParts, type WireApi } from './wire-api.js';

const Counts = z.object({
  input_tokens: lenient(count),
  cache_read_input_tokens: lenient(count),
  cache_creation_input_tokens: lenient(count),
  output_tokens: lenient(count),
});
const Usage = lenient(Counts.extend({ iterations: lenient(z.array(Counts).min(1)) }));
const Block = z.object({ type: z.string() });

const Event = z.object({
  type: lenient(z.string()),
  error: lenient(ProviderError),
  usage: Usage,
  message: lenient(z.object({ usage: Usage })),
  content: lenient(z.array(Block)),
  content_block: lenient(Block),
  delta: lenient(
    z.object({ text: lenient(z.string()), thinking: lenient(z.string()), partial_json: lenient(z.string()) }),
  ),
});

/** Counts in a stream are running totals, so each one replaces the last. */
function updated(known: Tokens, counts: z.infer<typeof Counts>): Tokens {
  return {
    input: counts.input_tokens ?? known.input,
    cacheRead: counts.cache_read_input_tokens ?? known.cacheRead,
    cacheWrite: counts.cache_creation_input_tokens ?? known.cacheWrite,
    output: counts.output_tokens ?? known.output,
  };
}

function sum(parts: Tokens[]): Tokens {
  const total = (kind: keyof Tokens): number => parts.reduce((soFar, part) => soFar + part[kind], 0);
  return {
    input: total('input'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
    output: total('output'),
  };
}

export const anthropic: WireApi = {
  path: '/messages',

  headers: (apiKey, { 'anthropic-version': version = '2023-06-01', 'anthropic-beta': beta }) => ({
    'x-api-key': apiKey,
    'anthropic-version': String(version),
    ...(beta && { 'anthropic-beta': String(beta) }),
  }),

  bound(body, limit) {
    refuseUnpriced(body, ['custom'], ['mcp_servers', 'container', 'speed']);
    return { ...body, max_tokens: capped(body.max_tokens, limit) };
  },

  read(raw, reading) {
    const event = Event.safeParse(raw).data;
    if (!event) return;
    reading.error ??= event.error;
    reading.generatedBytes += bytesOf(event.delta?.text, event.delta?.thinking, event.delta?.partial_json);
    reading.hasToolCall ||= [event.content_block, ...(event.content ?? [])].some((block) => block?.type === 'tool_use');
    reading.finished ||= event.type === 'message_stop' || event.type === 'message';
    const usage = event.usage ?? event.message?.usage;
    if (usage?.output_tokens === undefined) return;
    // The provider's own compaction is left out of the top-level counts.
    reading.tokens = usage.iterations
      ? sum(usage.iterations.map((part) => updated(NO_TOKENS, part)))
      : updated(reading.tokens ?? NO_TOKENS, usage);
    reading.counted = event.type !== 'message_start';
  },

  errorBody: (code, message) => ({ type: 'error', error: { type: 'invalid_request_error', code, message } }),

  question: (instructions, input, maxTokens) => ({
    system: instructions,
    messages: [{ role: 'user', content: input }],
    max_tokens: maxTokens,
  }),

  answerIn: (response) => z.object({ content: TextParts }).safeParse(response).data?.content ?? '',
};
