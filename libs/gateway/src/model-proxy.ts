import type { IncomingMessage, ServerResponse } from 'node:http';
import getRawBody, { type RawBodyError } from 'raw-body';
import { z } from 'zod';
import { BudgetExceeded } from '#libs/billing';
import { CodedError, Outage, DEEPEST_JSON, parseJson, Refusal } from '#libs/foundation';
import { type ModelFailure, type ModelRequest, WIRE_APIS, type WireApiName } from '#libs/models';

const MAX_REQUEST_MB = 32;
/** Agents retry by themselves, some without end. */
const FAILURES_IN_A_ROW = 3;

const Body = z.looseObject({ model: z.string() });

export interface ProxyWatcher {
  /** Awaited before the agent can learn of a tool call. */
  beforeToolCall(): Promise<void>;
  /** Nothing that the agent could do would help; the turn should end. */
  giveUp(reason: CodedError | Outage): void;
}

export interface ServedModel {
  id: string;
  api: WireApiName;
  /** Those that the runtime asks for beside the point. They are declined, and that is no failure. */
  asides?: string[] | undefined;
  call(request: ModelRequest): Promise<void>;
}

/** Serves one turn's model requests. Agents hide failures, so this is where a turn learns of them. */
export class ModelProxy {
  readonly path: string;
  /** Set while the latest call is one that failed. */
  failure: CodedError | undefined;
  steps = 0;
  /** Requests that followed a failed one. */
  retries = 0;
  /** The agent's context in tokens, as the provider counted it at the first call that it served, and at the last. */
  size: { first: number; last: number } | undefined;
  private failuresInARow = 0;

  constructor(
    private readonly model: ServedModel,
    private readonly stepLimit: number,
    private readonly watcher: ProxyWatcher,
  ) {
    this.path = `/v1${WIRE_APIS[model.api].path}`;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const clientLeft = new AbortController();
    response.once('close', () => clientLeft.abort());
    try {
      const body = await this.readBody(request);
      const { id, asides } = this.model;
      if (body.model !== id) {
        const unknown = new Refusal(
          'not_found',
          'model_unknown',
          `The agent asked for a model other than this bot's, which is "${id}".`,
        );
        if (!asides?.includes(body.model)) throw unknown;
        return this.refuse(response, 400, unknown);
      }
      if (this.failure) this.retries++;
      if (++this.steps > this.stepLimit) {
        const reason = new CodedError(
          'step_limit',
          `The work was stopped at its limit of ${this.stepLimit} steps. Ask for a smaller part of it.`,
        );
        this.watcher.giveUp(reason);
        return this.refuse(response, 402, reason);
      }
      await this.model.call({
        body,
        headers: request.headers,
        signal: clientLeft.signal,
        sink: {
          beforeToolCall: () => this.watcher.beforeToolCall(),
          write: (contentType, text) => {
            if (!response.headersSent) response.writeHead(200, { 'content-type': contentType });
            response.write(Buffer.from(text));
          },
          end: (failure, providerBody, { input, cacheRead, cacheWrite, output }) => {
            const read = input + cacheRead + cacheWrite;
            if (!failure) this.size = { first: this.size?.first ?? read, last: read + output };
            if (!clientLeft.signal.aborted) this.finish(response, failure, providerBody);
          },
        },
      });
    } catch (error) {
      if (error instanceof Refusal) this.failure = error;
      if (error instanceof Outage) this.watcher.giveUp(error);
      if (!(error instanceof BudgetExceeded)) throw error;
      this.refuse(response, 402, error);
      this.watcher.giveUp(error);
    }
  }

  /** For a new session, which owes nothing to the last one's size or failures. */
  startOver(): void {
    [this.size, this.failuresInARow] = [undefined, 0];
  }

  /** In the client's own error format, and with a word to its SDK not to try again. */
  refuse(response: ServerResponse, status: number, { code, message }: CodedError): void {
    this.sendError(response, status, JSON.stringify(WIRE_APIS[this.model.api].errorBody(code, message)));
  }

  private async readBody(request: IncomingMessage): Promise<z.infer<typeof Body>> {
    const text = await getRawBody(request, {
      limit: `${MAX_REQUEST_MB}mb`,
      length: request.headers['content-length'],
      encoding: true,
    }).catch((error: RawBodyError) => {
      if (error.type !== 'entity.too.large') throw error;
      throw new Refusal('too_large', 'context_overflow', `A model request can be at most ${MAX_REQUEST_MB} MB.`);
    });
    const body = Body.safeParse(parseJson(text)).data;
    if (!body)
      throw new Refusal(
        'invalid',
        'invalid_request',
        `A model request must be a JSON object with a "model", of at most ${DEEPEST_JSON} levels.`,
      );
    return body;
  }

  private finish(response: ServerResponse, failure: ModelFailure | undefined, providerBody: string): void {
    this.failure = failure;
    this.failuresInARow = failure ? this.failuresInARow + 1 : 0;
    if (!failure) return void response.end();

    // A failure that came before the first byte has had its retries already.
    const isAgentsToMend = failure.remedy === 'agent' || (failure.remedy === 'retry' && response.headersSent);
    if (!isAgentsToMend || this.failuresInARow >= FAILURES_IN_A_ROW) this.watcher.giveUp(failure);
    if (response.headersSent) response.destroy();
    // The provider's own words for an overflow would have some agents compact by themselves, which is Workmate's job.
    else if (failure.code === 'model_request_rejected' && parseJson(providerBody))
      this.sendError(response, 400, providerBody);
    else this.refuse(response, 400, failure);
  }

  private sendError(response: ServerResponse, status: number, json: string): void {
    response
      .writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' })
      .end(Buffer.from(json));
  }
}
