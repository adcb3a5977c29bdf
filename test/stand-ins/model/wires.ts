// One answer, as each of the three wire APIs would send it: streamed as [event name, data] pairs, or whole.
import { randomUUID } from 'node:crypto';

export interface Answer {
  text?: string;
  tool?: { name: string; input: object; namespace?: string };
}

export interface Counts {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

const pieces = (text = '') => Array.from(text.matchAll(/[^]{1,12}/gu), ([piece]) => piece);
const totalInput = ({ input, cacheRead, cacheWrite }: Counts) => input + cacheRead + cacheWrite;
const details = ({ cacheRead, cacheWrite }: Counts) => ({ cached_tokens: cacheRead, cache_write_tokens: cacheWrite });
const named = (events: { type: string; [field: string]: unknown }[]) =>
  events.map((event) => [event.type, event] as const);

function chat({ text, tool }: Answer, counts: Counts, request) {
  const head = { id: `chatcmpl-${randomUUID()}`, created: 1, model: request.model };
  const usage = {
    prompt_tokens: totalInput(counts),
    completion_tokens: counts.output,
    prompt_tokens_details: details(counts),
  };
  const calls = tool && [
    {
      index: 0,
      id: `call_${randomUUID()}`,
      type: 'function',
      function: { name: tool.name, arguments: JSON.stringify(tool.input) },
    },
  ];
  const reason = tool ? 'tool_calls' : 'stop';
  const chunk = (delta, finish: string | null = null) => ({
    ...head,
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason: finish }],
    usage: null,
  });
  const chunks = [
    chunk({ role: 'assistant' }),
    ...pieces(text).map((content) => chunk({ content })),
    ...(calls ? [chunk({ tool_calls: calls })] : []),
    chunk({}, reason),
    ...(request.stream_options?.include_usage ? [{ ...head, choices: [], usage }] : []),
    '[DONE]',
  ];
  return {
    events: chunks.map((data) => [undefined, data] as const),
    whole: {
      ...head,
      choices: [
        { index: 0, message: { role: 'assistant', content: text ?? null, tool_calls: calls }, finish_reason: reason },
      ],
      usage,
    },
  };
}

function responses({ text, tool }: Answer, counts: Counts, request) {
  const head = { id: `resp_${randomUUID()}`, object: 'response', created_at: 1, model: request.model };
  const id = `item_${randomUUID()}`;
  const item = tool
    ? {
        type: 'function_call',
        id,
        call_id: `call_${randomUUID()}`,
        name: tool.name,
        namespace: tool.namespace,
        arguments: JSON.stringify(tool.input),
        status: 'completed',
      }
    : {
        type: 'message',
        id,
        role: 'assistant',
        content: [{ type: 'output_text', text, annotations: [] }],
        status: 'completed',
      };
  const usage = {
    input_tokens: totalInput(counts),
    output_tokens: counts.output,
    total_tokens: totalInput(counts) + counts.output,
    input_tokens_details: details(counts),
  };
  const whole = { ...head, status: 'completed', output: [item], usage };
  const type = tool ? 'response.function_call_arguments.delta' : 'response.output_text.delta';
  return {
    whole,
    events: named([
      { type: 'response.created', response: { ...head, status: 'in_progress', output: [], usage: null } },
      {
        type: 'response.output_item.added',
        output_index: 0,
        item: { ...item, ...(tool ? { arguments: '' } : { content: [] }), status: 'in_progress' },
      },
      ...pieces(item.arguments ?? text).map((delta) => ({
        type,
        item_id: id,
        output_index: 0,
        content_index: 0,
        delta,
      })),
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: whole },
    ]),
  };
}

function messages({ text, tool }: Answer, counts: Counts, request) {
  const usage = {
    input_tokens: counts.input,
    cache_read_input_tokens: counts.cacheRead,
    cache_creation_input_tokens: counts.cacheWrite,
    output_tokens: counts.output,
  };
  const block = tool ? { type: 'tool_use', id: `toolu_${randomUUID()}`, ...tool } : { type: 'text', text };
  const whole = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [block],
    stop_reason: tool ? 'tool_use' : 'end_turn',
    usage,
  };
  const deltas = tool
    ? pieces(JSON.stringify(tool.input)).map((json) => ({ type: 'input_json_delta', partial_json: json }))
    : pieces(text).map((piece) => ({ type: 'text_delta', text: piece }));
  return {
    whole,
    events: named([
      {
        type: 'message_start',
        message: { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      { type: 'ping' },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...(tool ? { input: {} } : { text: '' }) } },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: whole.stop_reason }, usage: { output_tokens: counts.output } },
      { type: 'message_stop' },
    ]),
  };
}

export const WIRES = { '/v1/chat/completions': chat, '/v1/responses': responses, '/v1/messages': messages };
