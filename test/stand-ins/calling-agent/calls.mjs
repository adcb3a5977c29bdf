import { randomUUID } from 'node:crypto';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const PATHS = { 'openai-chat': '/chat/completions', 'openai-responses': '/responses', anthropic: '/messages' };
const agent = new Agent({ keepAlive: true });

/** Resolves at the end of the answer, or with `untilFirst` at its first chunk. A broken connection has the status 0. */
function call({ url, model, token }, api, { messages, stream, untilFirst }) {
  const body = JSON.stringify({ model, stream, [api === 'openai-responses' ? 'input' : 'messages']: messages });
  const headers = { authorization: `Bearer ${token}` };
  return new Promise((resolve) => {
    const started = performance.now();
    const seen = { status: 0, text: '', firstMs: NaN, isOpen: true, leave: () => sent.destroy() };
    const end = () => resolve(Object.assign(seen, { isOpen: false }));
    const sent = request(url + PATHS[api], { method: 'POST', agent, headers }, (response) => {
      seen.status = response.statusCode;
      response.on('error', end).on('close', end);
      response.on('data', (bytes) => {
        seen.firstMs ||= performance.now() - started;
        seen.text += bytes;
        if (untilFirst) resolve(seen);
      });
    });
    sent.on('error', end).end(body);
  });
}

export const JOBS = {
  /** A call for each letter: `w` takes its answer whole, `s` streams it, and `l` leaves the stream at its first chunk. */
  async calls(target, { api = 'openai-chat', label, letters, lanes = 1, parts }) {
    const queue = Array.from(letters).entries();
    const results = [];
    const lane = async () => {
      for (const [index, letter] of queue) {
        const content = parts ?? `${label} ${index} ${letter} ${randomUUID()}${' stock'.repeat(index)}`;
        const messages = [{ role: 'user', content }];
        const seen = await call(target, api, { messages, stream: letter !== 'w', untilFirst: letter === 'l' });
        if (letter === 'l') seen.leave();
        results[index] = /"code":"(\w+)"/.exec(seen.text)?.[1] ?? seen.status;
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));
    return results;
  },

  /** Opens streams that the model never ends, and then times the first chunk of further ones, one after another. */
  async firstTokens(target, { holding, timed, streams, probes, kilobytes }) {
    const history = Array.from({ length: kilobytes }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: `Shelf ${index} holds "bolts" and nuts.\n`.repeat(40).slice(0, 900),
    }));
    const ask = (script, untilFirst) => {
      const messages = [...history, { role: 'user', content: `${script} ${randomUUID()}` }];
      return call(target, 'openai-chat', { messages, stream: true, untilFirst });
    };
    const held = await Promise.all(Array.from({ length: streams }, () => ask(holding, true)));
    const times = [];
    for (let probe = 0; probe < probes; probe++) {
      await sleep(20);
      const { status, text, firstMs } = await ask(timed, false);
      if (status !== 200) throw new Error(`A call answered ${status}: ${text}`);
      times.push(firstMs);
    }
    const flowing = held.filter(({ status, isOpen }) => status === 200 && isOpen).length;
    for (const { leave } of held) leave();
    return { times, flowing };
  },
};
