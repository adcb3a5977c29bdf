// The smallest ACP agent that does real work: it asks the gateway's model, and runs the shell commands that come back.
// It starts in a tenth of a second, for load runs and for tests whose subject is not OpenCode.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const { HOME, WORKMATE_GATEWAY_URL, WORKMATE_MODEL, WORKMATE_TOKEN } = process.env;
const waiting = new Map();
let history = [];

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function askClient(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

async function askModel() {
  const response = await new Promise((resolve, reject) => {
    const options = { method: 'POST', agent: false, headers: { authorization: `Bearer ${WORKMATE_TOKEN}` } };
    request(`${WORKMATE_GATEWAY_URL}/chat/completions`, options, resolve)
      .on('error', reject)
      .end(JSON.stringify({ model: WORKMATE_MODEL, messages: history }));
  });
  const body = await json(response);
  if (body.error) throw new Error(body.error.message);
  return body.choices[0].message;
}

async function runTool(sessionId, update, { id: toolCallId, function: { name, arguments: input } }) {
  const { command } = JSON.parse(input);
  const toolCall = { toolCallId, title: command, kind: 'execute' };
  update({ sessionUpdate: 'tool_call', ...toolCall });
  const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
  const ask = () => askClient('session/request_permission', { sessionId, toolCall, options });
  // Asking is a courtesy, and the tool "unasked" stands for an agent that does without it.
  const allowed = name === 'unasked' || (await ask()).outcome.optionId === 'allow_once';
  const content = allowed
    ? await new Promise((resolve) => exec(command, { shell: 'bash' }, (_error, out, err) => resolve(out + err)))
    : 'Refused.';
  update({ sessionUpdate: 'tool_call_update', toolCallId, status: allowed ? 'completed' : 'failed' });
  return { role: 'tool', tool_call_id: toolCallId, content };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
  'session/new': () => ({ sessionId: randomUUID() }),
  'session/resume': ({ sessionId }) => {
    history = JSON.parse(readFileSync(`${HOME}/${sessionId}.json`, 'utf8'));
    return {};
  },
  'session/prompt': async ({ sessionId, prompt }) => {
    const update = (content) => send({ method: 'session/update', params: { sessionId, update: content } });
    const remember = (message) =>
      writeFileSync(`${HOME}/${sessionId}.json`, JSON.stringify((history = [...history, message])));
    remember({ role: 'user', content: prompt[0].text });
    for (;;) {
      const message = await askModel();
      remember(message);
      if (message.content)
        update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: message.content } });
      if (!message.tool_calls) return { stopReason: 'end_turn' };
      for (const call of message.tool_calls) remember(await runTool(sessionId, update, call));
    }
  },
};

async function handle({ id, method, params, result }) {
  if (!method) return waiting.get(id)?.(result);
  if (id === undefined) return;
  if (!methods[method]) return send({ id, error: { code: -32601, message: 'Method not found' } });
  try {
    send({ id, result: await methods[method](params) });
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } });
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void handle(JSON.parse(line)));
