import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Tier } from '#libs/agents';
import type { LogWriter } from '#libs/audit';
import type { Outbound } from '#libs/foundation';
import { bodyOf, type Bytes, endToEnd, type HeaderMap, passBack, type Reply, send, whileAwaited } from '#libs/gateway';
import { withParameter } from '../credential.js';
import { bytesWithoutEchoes } from '../echoes.js';
import type { Integration } from '../integration.js';
import type { Keyring } from '../keyring.js';
import { judgeRequest } from '../policy.js';
import { asText, peek } from './peek.js';
import { flawOf, headersBack, headersOut, targetOf } from './request-rules.js';

/** Of a request's body, to whoever has to approve it. */
const SHOWN_BYTES = 100_000;

export interface ApiRequest {
  method: string;
  /** Below the integration's address, with the query. */
  path: string;
  headers: HeaderMap;
  body: Bytes | undefined;
  signal: AbortSignal;
}

/** One turn's requests to HTTP integrations. */
export class ApiCalls {
  private pool: Dispatcher | undefined;

  constructor(
    private readonly keyring: Keyring,
    private readonly tier: Tier,
    private readonly outbound: Outbound,
    private readonly log: LogWriter,
  ) {}

  /** For a program in the sandbox. */
  async serve(
    integration: Integration,
    path: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { method = '', headers } = request;
    const signal = whileAwaited(response);
    let status: number | undefined;
    try {
      await this.call(
        integration,
        { method, path, headers: endToEnd(headers), body: bodyOf(request), signal },
        (reply) => {
          ({ status } = reply);
          return passBack(reply, response);
        },
      );
    } finally {
      this.log.add({
        type: 'tool_call',
        data: { tool: 'http', integration: integration.slug, isError: !status || status >= 400 },
        payload: { input: { method, path }, answer: status ? `HTTP ${status}` : 'No answer' },
      });
    }
  }

  async call<Result>(
    integration: Integration,
    request: ApiRequest,
    read: (reply: Reply) => Promise<Result>,
  ): Promise<Result> {
    const { method, path, headers, signal } = request;
    const flaw = flawOf(method, path);
    if (flaw) return this.keyring.turnDown(integration, flaw);
    const target = targetOf(integration, path);
    const requested = target.origin + target.path;
    let { body } = request;
    const detail = async (): Promise<string> => {
      const peeked = body && (await peek(body, SHOWN_BYTES));
      body = peeked?.bytes;
      return [`${method} ${requested}`, ...(peeked ? [asText(peeked)] : [])].join('\n\n');
    };
    const call = { name: method, verdict: judgeRequest(this.tier, integration, method), detail, signal };
    return this.keyring.use(integration, call, async (credential, meter) => {
      this.pool ??= this.outbound.dispatcher();
      const { spellings } = credential;
      const outgoing = { path: withParameter(target.path, credential), headers: headersOut(headers, credential) };
      const reply = await send(this.pool, { origin: target.origin, method, ...outgoing, body, signal }, meter);
      return read({
        status: reply.status,
        headers: headersBack(reply.headers, integration, requested, spellings),
        body: bytesWithoutEchoes(reply.body, spellings),
      });
    });
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }
}
