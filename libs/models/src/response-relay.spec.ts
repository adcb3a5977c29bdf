import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { failureOf } from './model-failure.js';
import type { WireApiName } from './provider.entity.js';
import { ResponseRelay } from './response-relay.js';
import { WIRE_APIS } from './wire/wire-apis.js';

const sse = (...events: unknown[]) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

async function relay(api: WireApiName, ...chunks: (string | Buffer)[]) {
  const passed: string[] = [];
  const sink = {
    beforeToolCall: async () => void passed.push('<tool call noted>'),
    write: (_type, text) => void passed.push(text),
  };
  const subject = new ResponseRelay(WIRE_APIS[api], {}, sink);
  await subject.relayStream(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));
  return { ...subject.reading, passed: passed.join('') };
}

const stop = { choices: [{ delta: {}, finish_reason: 'stop' }] };
const start = {
  type: 'message_start',
  message: {
    usage: { input_tokens: 10, cache_read_input_tokens: 80, cache_creation_input_tokens: 10, output_tokens: 1 },
  },
};

it.each<[string, WireApiName, unknown[]]>([
  [
    'a total that includes the cache',
    'openai-chat',
    [
      stop,
      {
        choices: [],
        usage: {
          prompt_tokens: 100,
          completion_tokens: 5,
          prompt_tokens_details: { cached_tokens: 80, cache_write_tokens: 10 },
        },
      },
    ],
  ],
  [
    "DeepSeek's doubled hits",
    'openai-chat',
    [
      {
        ...stop,
        usage: {
          prompt_tokens: 100,
          completion_tokens: 5,
          prompt_cache_hit_tokens: 80,
          prompt_tokens_details: { cached_tokens: 80, cache_write_tokens: 10 },
        },
      },
    ],
  ],
  [
    'an incomplete response',
    'openai-responses',
    [
      {
        type: 'response.incomplete',
        response: {
          error: null,
          usage: {
            input_tokens: 100,
            output_tokens: 5,
            input_tokens_details: { cached_tokens: 80, cache_write_tokens: 10 },
          },
        },
      },
    ],
  ],
  [
    'running totals',
    'anthropic',
    [
      start,
      { type: 'message_delta', usage: { input_tokens: null, output_tokens: 3 } },
      { type: 'message_delta', usage: { output_tokens: 5 } },
      { type: 'message_stop' },
    ],
  ],
  [
    'iterations',
    'anthropic',
    [
      { type: 'message_delta', usage: { output_tokens: 2, iterations: [start.message.usage, { output_tokens: 4 }] } },
      { type: 'message_stop' },
    ],
  ],
])('counts each token once, given %s', async (_name, api, events) => {
  expect(await relay(api, sse(...events))).toMatchObject({
    tokens: { input: 10, cacheRead: 80, cacheWrite: 10, output: 5 },
    counted: true,
    finished: true,
  });
});

it.each<[WireApiName, unknown]>([
  ['openai-chat', { choices: [{ delta: { content: 'half' } }], usage: { prompt_tokens: 9, completion_tokens: 1 } }],
  ['openai-responses', { type: 'response.created', response: { status: 'in_progress', usage: null } }],
  ['anthropic', start],
])('takes a stream of %s without its end for unfinished and uncounted', async (api, event) => {
  expect(await relay(api, sse(event))).toMatchObject({ finished: false, counted: false });
});

it.each<[WireApiName, unknown, string]>([
  ['openai-chat', { error: { message: 'Overloaded' } }, 'provider_error'],
  ['openai-chat', { choices: [{ delta: {}, finish_reason: 'insufficient_system_resource' }] }, 'provider_error'],
  [
    'openai-responses',
    { type: 'response.failed', response: { error: { code: 'context_length_exceeded' }, usage: null } },
    'context_overflow',
  ],
  ['openai-responses', { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down' }, 'provider_rate_limited'],
  ['anthropic', { type: 'error', error: { type: 'overloaded_error' } }, 'provider_error'],
])('finds the failure inside a 200 of %s (%#)', async (api, event, code) => {
  const { error, passed } = await relay(api, sse(event, '[DONE]'));
  expect([error && failureOf(200, error).code, passed]).toEqual([code, '']);
});

it.each<[WireApiName, unknown]>([
  ['openai-chat', { choices: [{ delta: { tool_calls: [{ function: { name: 'bash' } }] } }] }],
  ['openai-responses', { type: 'response.output_item.added', item: { type: 'function_call' } }],
  ['anthropic', { type: 'content_block_start', content_block: { type: 'tool_use' } }],
])('notes a tool call of %s before the agent can see it', async (api, event) => {
  expect((await relay(api, sse(event, event))).passed).toBe(`<tool call noted>${sse(event, event)}`);
});

it('reads the same wherever the bytes are split', async () => {
  const kept = sse({ choices: [{ delta: { content: '库存 🙂' } }] }, stop, '[DONE]');
  const bytes = Buffer.from(`: comment\r\n\r\n${kept}`);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      const chunks = edges.map((from, index) => bytes.subarray(from, edges[index + 1]));
      expect(await relay('openai-chat', ...chunks)).toMatchObject({ passed: kept, generatedBytes: 11, finished: true });
    }),
    { seed: 1 },
  );
});

it('is not thrown by any JSON that a provider might send', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...(Object.keys(WIRE_APIS) as WireApiName[])),
      fc.dictionary(fc.constantFrom('type', 'usage', 'choices', 'error', 'response', 'delta'), fc.jsonValue()),
      async (api, event) => {
        expect((await relay(api, sse(event))).tokens).toBeUndefined();
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});
