import { Narration } from './narration.js';
import { isSilence } from './silence.js';

const chunk = (text: string) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const tool = { sessionUpdate: 'tool_call', toolCallId: '1', title: 'ls' };

function narrate(...updates: object[]) {
  const narration = new Narration();
  const shown = updates
    .map((update) => narration.add(update))
    .map((progress) => (progress?.type === 'text' ? progress.text : ''));
  return { shown: shown.join(''), answer: narration.answer };
}

it.each(['NO_REPLY', ' `NO_REPLY`\n', '**NO_REPLY**.'])('shows no letter of %j', (word) => {
  const { shown, answer } = narrate(...Array.from(word, chunk));
  expect([shown, isSilence(answer)]).toEqual(['', true]);
});

it.each(['NO, that is wrong.', 'NO_REPLY is the word for silence.'])('shows all of %j', (text) => {
  const { shown, answer } = narrate(...Array.from(text, chunk));
  expect([shown, isSilence(answer)]).toEqual([text, false]);
});

it('answers with what came after the last tool call, or else with what came before it', () => {
  expect(narrate(chunk('Let me look.'), tool, chunk('Three '), chunk('files.')).answer).toBe('Three files.');
  expect(narrate(chunk('Here it is.'), tool, chunk('\n')).answer).toBe('Here it is.');
});
