import { extentOf } from './extent.js';

const REMOTE = 'https://pictures.example/cat.png';
const saying = (part: object) => ({ messages: [{ role: 'user', content: [part] }], max_tokens: 50 });

it.each<[string, Record<string, unknown>, number]>([
  ['a token for each byte of text', saying({ type: 'text', text: REMOTE }), 300],
  ['more with tools', { tools: [], max_output_tokens: 50 }, 1300],
  ["no picture in a tool call's arguments", saying({ type: 'tool_use', input: { type: 'image', url: REMOTE } }), 300],
  ['the window for a picture', saying({ type: 'image_url', image_url: { url: 'data:image/png;base64,AA' } }), 9000],
  ["the window for a tool's picture", saying({ type: 'tool_result', content: [{ type: 'image' }] }), 9000],
])('counts %s', (_name, body, input) => expect(extentOf(body, 300, 9000)).toEqual({ input, output: 50 }));

it('counts no more than the window, and the larger of two caps', () => {
  expect(extentOf({ max_tokens: 5, max_completion_tokens: 7 }, 20_000, 9000)).toEqual({ input: 9000, output: 7 });
});

it.each([
  saying({ type: 'image_url', image_url: { url: REMOTE } }),
  saying({ type: 'file', file: { file_id: 'file-1' } }),
  saying({ type: 'tool_result', content: [{ type: 'image', source: { type: 'url', url: REMOTE } }] }),
  { input: [{ role: 'user', content: [{ type: 'input_file', file_url: REMOTE }] }] },
  { input: [{ type: 'function_call_output', output: [{ type: 'input_image', image_url: REMOTE }] }] },
  { input: [{ type: 'item_reference', id: 'item-1' }] },
  { input: [{ id: 'item-1' }] },
  { input: [{ id: 'item-1', type: null }] },
  { messages: [{ role: 'assistant', audio: { id: 'audio-1' } }] },
])('refuses what lies elsewhere: %j', (body) => expect(() => extentOf(body, 300, 9000)).toThrow('not point to them'));
