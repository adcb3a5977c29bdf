import { type LogEvent, momentsOf, wordsIn } from './moments';

const event = (type: string, data: object, payload?: unknown) =>
  ({ id: '1', at: '', source: 'agent', type, data, payload }) as LogEvent;
const chunk = (text: string) =>
  event('agent_update', { kind: 'agent_message_chunk' }, { content: { type: 'text', text } });

it('makes one moment of a streamed text, of a model call and of a tool call', () => {
  const response = event('model_response', { callId: 'c' });
  const events = [
    event('model_request', { callId: 'c' }),
    chunk('Let me '),
    chunk('look.'),
    response,
    event('agent_update', { kind: 'tool_call' }, { toolCallId: 't', title: 'bash', rawInput: { command: 'ls' } }),
    event('agent_update', { kind: 'usage_update' }, null),
    event('agent_update', { kind: 'tool_call_update' }, { toolCallId: 't', status: 'failed', content: 'No.' }),
  ];
  expect(momentsOf(events)).toMatchObject([
    { kind: 'call', response },
    { kind: 'said', text: 'Let me look.' },
    { kind: 'tool', title: 'ls', hasFailed: true, output: 'No.' },
  ]);
});

it("finds the words in each wire API's content, and leaves a picture's bytes out", () => {
  const content = [
    { type: 'input_text', text: 'a' },
    { type: 'tool_result', content: [{ type: 'text', text: 'b' }] },
    { type: 'image_url', image_url: { url: 'data:…' } },
  ];
  expect(wordsIn(content)).toBe('a\n\nb\n\n[image_url]');
});
