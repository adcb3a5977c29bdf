// The smallest ACP agent that does real work: it asks the gateway's model, and runs the shell commands and Workmate's tools that come back.
// It starts in a tenth of a second, for load runs and for tests whose subject is not OpenCode.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';

const { HOME, WORKMATE_GATEWAY_URL, WORKMATE_MODEL, WORKMATE_TOKEN } = process.env;
const waiting = new Map();
let history = [];
let toolServer;

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function askClient(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function post(url, headers, body) {
  return new Promise((resolve, reject) =>
    request(url, { method: 'POST', agent: false, headers }, resolve).on('error', reject).end(JSON.stringify(body)),
  );
}

async function askModel() {
  const headers = { authorization: `Bearer ${WORKMATE_TOKEN}` };
  const body = await json(
    await post(`${WORKMATE_GATEWAY_URL}/chat/completions`, headers, { model: WORKMATE_MODEL, messages: history }),
  );
  if (body.error) throw new Error(body.error.message);
  return body.choices[0].message;
}

async function callWorkmate(name, input) {
  const headers = {
    ...Object.fromEntries(toolServer.headers.map((header) => [header.name, header.value])),
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  const { result, error } = JSON.parse(/\{.*\}/.exec(await text(await post(toolServer.url, headers, call)))[0]);
  return error?.message ?? result.content[0].text;
}

async function runCommand(sessionId, update, command, asks = true) {
  const toolCall = { toolCallId: randomUUID(), title: command, kind: 'execute', rawInput: { command } };
  update({ sessionUpdate: 'tool_call', ...toolCall });
  const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
  const ask = () => askClient('session/request_permission', { sessionId, toolCall, options });
  const allowed = !asks || (await ask()).outcome.optionId === 'allow_once';
  const [output, hasFailed] = allowed
    ? await new Promise((resolve) =>
        exec(command, { shell: 'bash' }, (error, out, err) => resolve([out + err, !!error])),
      )
    : ['Refused.', true];
  update({
    sessionUpdate: 'tool_call_update',
    toolCallId: toolCall.toolCallId,
    status: hasFailed ? 'failed' : 'completed',
    content: [{ type: 'content', content: { type: 'text', text: output } }],
  });
  return output;
}

async function runTool(sessionId, update, name, input) {
  const run = (command) => runCommand(sessionId, update, command);
  switch (name) {
    case 'bash':
      return run(input.command);
    // Asking is a courtesy, and this stands for an agent that does without it.
    case 'unasked':
      return runCommand(sessionId, update, input.command, false);
    case 'together':
      return (await Promise.all(input.commands.map(run))).join('|');
    case 'in_turn':
      for (const command of input.commands) await run(command);
      return 'Ran them.';
    case 'plan':
      update({ sessionUpdate: 'plan', entries: input.entries.map((entry) => ({ priority: 'medium', ...entry })) });
      return 'Planned.';
    case 'elicit':
      return JSON.stringify(await askClient('elicitation/create', { sessionId, mode: 'form', ...input }));
    default:
      return callWorkmate(name.replace('workmate_', ''), input);
  }
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { sessionCapabilities: { resume: {} }, mcpCapabilities: { http: true } },
  }),
  'session/new': ({ mcpServers }) => {
    [toolServer] = mcpServers;
    return { sessionId: randomUUID() };
  },
  'session/resume': ({ sessionId, mcpServers }) => {
    [toolServer] = mcpServers;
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
      for (const { id, function: call } of message.tool_calls)
        remember({
          role: 'tool',
          tool_call_id: id,
          content: await runTool(sessionId, update, call.name, JSON.parse(call.arguments)),
        });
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
