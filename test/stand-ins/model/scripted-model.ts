import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Job, jobOf, type Jobs, USUAL_JOBS } from './utility.js';
import { type Answer, type Counts, WIRES } from './wires.js';

export interface Reply extends Answer {
  /** Answer with this HTTP error instead. */
  status?: number;
  error?: object;
  headers?: Record<string, string>;
  /** Break the stream off half-way. */
  cut?: boolean;
  /** Send the second half of the stream only when this resolves. */
  pause?: Promise<unknown>;
  /** Report these, whatever the sizes. */
  counts?: Counts;
}

export interface SeenRequest {
  key: string;
  raw: string;
  /** What the agent's last tool call printed. */
  toolOutput: string;
  /** The text of the last thing that the agent was told. */
  prompt: string;
  /** False once its answer has ended, or its client has left. */
  isOpen: boolean;
  /** The provider's own count for it, unless it was refused. */
  counts?: Counts;
}

export type Step = Reply | ((request: SeenRequest) => Reply | Promise<Reply>);

export const say = (text: string): Reply => ({ text });
export const use = (name: string, input: object): Reply => ({ tool: { name, input } });
export const shell = (command: string): Reply => use('bash', { command, description: 'Run a command' });
export const sendFile = (path: string): Reply => use('workmate_send_file', { path });
export const repeatOutput: Step = ({ toolOutput }) => say(toolOutput || '(no output)');

const tokensOf = (raw: string) => Math.ceil(raw.length / 3.7);

function lastToolOutput(body): string {
  // Some agents add a note of their own after each result.
  const isNote = (message) => message.role === 'system' || message.content?.[0]?.text?.startsWith('<<<');
  const last = (body.messages ?? body.input).findLast((message) => !isNote(message));
  const output =
    last.role === 'tool'
      ? last.content
      : (last.output ?? last.content?.find?.(({ type }) => type === 'tool_result')?.content ?? '');
  return typeof output === 'string' ? output : JSON.stringify(output);
}

function lastPrompt(body): string {
  const content = (body.messages ?? body.input).findLast(({ role }) => role === 'user')?.content ?? '';
  return typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
}

/** A model provider on loopback. It speaks all three wire APIs, answers from scripts, and counts what it serves. */
export class ScriptedModel {
  url = '';
  /** Agents' requests. Workmate's own are kept apart. */
  readonly requests: SeenRequest[] = [];
  /** The tokens that a key's models take, by their ids, where that is to be enforced. */
  readonly windows = new Map<string, Record<string, number>>();
  /** The keys of the requests that were refused for their size. */
  readonly overflows: string[] = [];
  private readonly jobs = new Map<string, Jobs>();
  private readonly jobsSeen: { key: string; job: Job; input }[] = [];
  /** For requests that name no script. */
  fallback: Step = say('Hello.');
  private readonly served = new Map<string, Counts[]>();
  private readonly scripts = new Map<string, Step[]>();
  private readonly server = createServer(
    (request, response) => void this.answer(request, response).catch(() => response.destroy()),
  );

  static async start(host = '127.0.0.1') {
    const model = new ScriptedModel();
    await once(model.server.listen(0, host), 'listening');
    model.url = `http://${host}:${(model.server.address() as AddressInfo).port}/v1`;
    return model;
  }

  newKey() {
    const key = `sk-${randomUUID()}`;
    this.served.set(key, []);
    return key;
  }

  /** Returns a word to put in a message. Requests whose latest such word it is get the steps in turn, and then the last one again. */
  script(...steps: Step[]) {
    const word = `script-${randomUUID().slice(0, 8)}`;
    this.scripts.set(word, steps);
    return word;
  }

  /** How Workmate's own prompts are answered under a key. What is returned can be changed later. */
  jobsFor(key: string, own: Partial<Jobs> = {}) {
    const jobs = { ...USUAL_JOBS, ...own };
    this.jobs.set(key, jobs);
    return jobs;
  }

  jobsOf(key: string, job?: Job) {
    return this.jobsSeen.filter((seen) => seen.key === key && seen.job === (job ?? seen.job));
  }

  requestsWith(word: string) {
    return this.requests.filter(({ raw }) => raw.includes(word));
  }

  /** The provider's own books, for answers that it sent to their end. */
  countedFor(key: string): Counts {
    const total = (kind: keyof Counts) => (this.served.get(key) ?? []).reduce((sum, counts) => sum + counts[kind], 0);
    return {
      input: total('input'),
      cacheRead: total('cacheRead'),
      cacheWrite: total('cacheWrite'),
      output: total('output'),
    };
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async replyTo(seen: SeenRequest, model: string, job: Job | undefined): Promise<Reply> {
    if (!this.served.has(seen.key))
      return { status: 401, error: { code: 'invalid_api_key', message: `Incorrect API key provided: ${seen.key}` } };
    if (model === 'retired')
      return { status: 404, error: { code: 'model_not_found', message: `The model ${model} does not exist` } };
    const window = this.windows.get(seen.key)?.[model] ?? Infinity;
    if (tokensOf(seen.raw) > window) {
      this.overflows.push(seen.key);
      const message = `This model's maximum context length is ${window} tokens.`;
      return { status: 400, error: { code: 'context_length_exceeded', message } };
    }
    if (job) {
      const input = JSON.parse(seen.prompt);
      this.jobsSeen.push({ key: seen.key, job, input });
      return (this.jobs.get(seen.key) ?? USUAL_JOBS)[job](input);
    }
    const steps = this.scripts.get(seen.raw.match(/script-[0-9a-f]{8}/g)?.at(-1) ?? '') ?? [this.fallback];
    const step = (steps.length > 1 ? steps.shift() : steps[0]) ?? this.fallback;
    return typeof step === 'function' ? step(seen) : step;
  }

  private async answer(request, response) {
    const raw = await text(request);
    const body = JSON.parse(raw);
    const key =
      request.url === '/v1/messages'
        ? request.headers['x-api-key']
        : request.headers.authorization?.replace('Bearer ', '');
    const seen: SeenRequest = { key, raw, toolOutput: lastToolOutput(body), prompt: lastPrompt(body), isOpen: true };
    response.once('close', () => (seen.isOpen = false));
    const job = jobOf(body);
    if (!job) this.requests.push(seen);
    const reply = await this.replyTo(seen, body.model, job);
    if (reply.status) {
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      return response.end(JSON.stringify({ error: reply.error ?? { message: 'Scripted failure' } }));
    }

    // Odd shares, so that a count in the wrong class changes the total.
    const size = tokensOf(raw);
    const [cacheRead, cacheWrite] = [Math.floor(size * 0.61), Math.floor(size * 0.07)];
    const counts = reply.counts ?? {
      input: size - cacheRead - cacheWrite,
      cacheRead,
      cacheWrite,
      output: tokensOf(JSON.stringify(reply)),
    };
    seen.counts = counts;
    const { events, whole } = WIRES[request.url](reply, counts, body);
    if (!reply.cut) this.served.get(key)?.push(counts);
    if (!body.stream) return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));

    const frames = events.map(
      ([name, data]) =>
        `${name ? `event: ${name}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
    );
    const firstHalf = frames.splice(0, Math.ceil(frames.length / 2)).join('');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (reply.cut) return response.write(firstHalf, () => setTimeout(() => response.destroy(), 20));
    response.write(firstHalf);
    await reply.pause;
    response.end(frames.join(''));
  }
}
