// An ACP agent that only calls the gateway's model, as the order in its prompt says, and answers with what it saw.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { JOBS } from './calls.mjs';

const { WORKMATE_GATEWAY_URL: url, WORKMATE_MODEL: model, WORKMATE_TOKEN: token } = process.env;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { sessionCapabilities: { resume: {} }, mcpCapabilities: { http: true } },
  }),
  'session/new': () => ({ sessionId: randomUUID() }),
  'session/resume': () => ({}),
  'session/prompt': async ({ sessionId, prompt }) => {
    const [, hex] = Array.from(prompt[0].text.matchAll(/order-([0-9a-f]+)/g)).at(-1);
    const { job, ...order } = JSON.parse(Buffer.from(hex, 'hex'));
    const text = JSON.stringify(await JOBS[job]({ url, model, token }, order));
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
    send({ method: 'session/update', params: { sessionId, update } });
    return { stopReason: 'end_turn' };
  },
};

async function handle({ id, method, params }) {
  if (!method || id === undefined) return;
  try {
    send({ id, result: await methods[method](params) });
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } });
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void handle(JSON.parse(line)));
