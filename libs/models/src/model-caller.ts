import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, Logger } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import type { LogWriter } from '#libs/audit';
import {
  type BilledCall,
  NO_TOKENS,
  type Payer,
  renewCall,
  reserveCall,
  settleCall,
  today,
  type Tokens,
} from '#libs/billing';
import { CONFIG, type Config, Outbound, Refusal, sha256 } from '#libs/foundation';
import { InstallationSecrets, type Tenant, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import { CallTelemetry } from './call-telemetry.js';
import { failureOf, ModelFailure } from './model-failure.js';
import { offerKeyContext } from './offers.js';
import { currentPrices, keyContext, type ProvidedModel } from './providers.js';
import { ResponseRelay, type ResponseSink } from './response-relay.js';
import { extentOf } from './wire/extent.js';
import type { Reading, RequestBody } from './wire/wire-api.js';
import { WIRE_APIS } from './wire/wire-apis.js';

const ATTEMPTS = 3;
const SETTLE_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
/** After its client has left, a stream is read this much longer, in the hope of the provider's count. */
const LINGER_MS = 1000;
const BYTES_PER_TOKEN = 4;
/** A reservation outlasts this many leases, and is renewed after each. */
const LEASES_HELD = 4;

export interface CallContext {
  tenant: Tenant;
  model: ProvidedModel;
  payer: Payer;
  log: LogWriter;
  /** The name of Workmate's own prompt, where the call is not an agent's. */
  prompt?: string;
}

/** A call for no turn has no log. Where its provider is only being tried, the ledger cannot name that. */
export type AnyCallContext = Omit<CallContext, 'log'> & { log?: LogWriter; isUnsaved?: boolean };

export interface ModelRequest {
  body: RequestBody;
  headers: NodeJS.Dict<string | string[]>;
  sink: ResponseSink & {
    /** The response is over. Called before the call is settled, so that the client need not wait for that. */
    end(failure: ModelFailure | undefined, providerBody: string, tokens: Tokens): void;
  };
  /** Aborts when the client no longer wants the answer. */
  signal: AbortSignal;
}

interface Exchange {
  /** Undefined where the provider never answered. */
  status?: number;
  failure?: ModelFailure;
  retryAfterMs?: number;
}

/** The one way to call a model: each attempt is reserved, recorded and settled. */
@Injectable()
export class ModelCaller {
  private readonly logger = new Logger(ModelCaller.name);
  private readonly telemetry = new CallTelemetry();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly operatorsSecrets: InstallationSecrets,
    private readonly outbound: Outbound,
  ) {}

  /** Tries again only while the client has been sent nothing. Rejects with BudgetExceeded where the call does not fit. */
  async call(context: AnyCallContext, request: ModelRequest): Promise<void> {
    const { tenant, model, payer, log } = context;
    const api = WIRE_APIS[model.provider.api];
    const apiKey = this.keyOf(context);
    const body = api.bound({ ...request.body, model: model.id }, model.maxOutputTokens);
    const json = JSON.stringify(body);

    for (let attempt = 1; !request.signal.aborted; attempt++) {
      const call = await this.reserve(context, body, json);
      const relay = new ResponseRelay(api, request.body, request.sink);
      const isStream = body.stream === true;
      const report = this.telemetry.begin({
        id: call.id,
        tenantId: tenant.id,
        model,
        purpose: payer.purpose,
        isStream,
      });
      const exchange = await this.renewing(tenant.id, call, this.exchange(model, apiKey, json, request, relay));
      const { status, retryAfterMs = 0 } = exchange;
      let { failure } = exchange;
      let received = failure ? withoutKey(relay.received, apiKey) : relay.received;
      if (model.operatorPrice && failure?.remedy === 'none') {
        this.logger.error(
          { provider: model.provider.slug, code: failure.code, status },
          'an offered model cannot be used',
        );
        [failure, received] = [new ModelFailure('operator_model_unavailable'), ''];
      }
      const canRetry =
        failure?.remedy === 'retry' && !relay.hasPassedOn && attempt < ATTEMPTS && retryAfterMs <= LONGEST_PAUSE_MS;

      // A provider charges for what it began, which includes a request that its client gave up waiting for.
      const wasServed = status === undefined ? request.signal.aborted : status < 300;
      const estimated = wasServed && !relay.reading.counted;
      const tokens = estimated ? estimate(relay.reading, call.estimatedInput) : (relay.reading.tokens ?? NO_TOKENS);
      // A client that leaves is no fault of the provider's.
      const errorType = exchange.failure && (request.signal.aborted ? 'cancelled' : exchange.failure.code);
      report({ status, errorType, tokens, estimated, firstChunkAt: relay.firstChunkAt });
      if (!canRetry) request.sink.end(failure, received, tokens);
      log?.add({
        type: 'model_response',
        data: {
          callId: call.id,
          purpose: payer.purpose,
          status: status ?? null,
          failure: failure?.code ?? null,
          tokens: { ...tokens },
          estimated,
        },
        payload: received,
      });
      await this.settle(tenant.id, call, tokens, estimated);
      if (!canRetry) return;
      await sleep(Math.max(retryAfterMs, FIRST_PAUSE_MS * 2 ** (attempt - 1)), undefined, {
        signal: request.signal,
      }).catch(() => undefined);
    }
  }

  /** For a request that is not streamed. Resolves with the provider's body, or rejects with its ModelFailure. */
  async ask(context: AnyCallContext, body: RequestBody, signal: AbortSignal): Promise<string> {
    const outcome: { failure?: Error | undefined; answer?: string } = {};
    await this.call(context, {
      body,
      headers: {},
      signal,
      sink: {
        beforeToolCall: () => Promise.resolve(),
        write: () => undefined,
        end: (failure, answer) => Object.assign(outcome, { failure, answer }),
      },
    });
    signal.throwIfAborted();
    if (outcome.failure) throw outcome.failure;
    return outcome.answer ?? '';
  }

  private keyOf({ tenant, model: { provider, operatorPrice } }: AnyCallContext): string {
    return operatorPrice
      ? this.operatorsSecrets.unseal(provider.sealedKey, offerKeyContext(provider.id))
      : this.secrets.unseal(tenant, provider.sealedKey, keyContext(provider.id));
  }

  private async reserve(context: AnyCallContext, body: RequestBody, json: string): Promise<BilledCall> {
    const { tenant, model, payer, log, prompt, isUnsaved } = context;
    const { provider, price, operatorPrice, contextTokens } = model;
    const bytes = Buffer.byteLength(json);
    const atMost = extentOf(body, bytes, contextTokens);
    const asBegun: BilledCall = {
      ...payer,
      id: newId(),
      providerId: isUnsaved || operatorPrice ? null : provider.id,
      model: model.id,
      price,
      operatorPrice,
      estimatedInput: Math.min(Math.ceil(bytes / BYTES_PER_TOKEN), contextTokens),
    };
    // In one transaction, so that the log never holds a call that the ledger will not.
    const work = async (tx: TenantTx): Promise<BilledCall | Error> => {
      // A trial is of the prices that were typed, saved or not.
      const call = payer.purpose === 'trial' ? asBegun : { ...asBegun, ...(await currentPrices(tx, model)) };
      const refusal = await reserveCall(tx, call, atMost, { day: today(tenant.timeZone), forMs: this.holdMs });
      const facts = { callId: call.id, purpose: payer.purpose, ...(prompt && { prompt }), api: provider.api };
      if (!refusal) log?.addModelRequest({ ...facts, sha256: sha256(json) }, body);
      return refusal ?? call;
    };
    const reserved = await (log?.write(work) ?? this.db.run(tenant.id, work));
    if (reserved instanceof Error) throw reserved;
    return reserved;
  }

  private get holdMs(): number {
    return LEASES_HELD * this.config.turns.leaseMs;
  }

  /** A renewal that fails is made up for by the next one. */
  private renewing(tenantId: string, { id }: BilledCall, exchange: Promise<Exchange>): Promise<Exchange> {
    const renew = (): void => void this.db.run(tenantId, (tx) => renewCall(tx, id, this.holdMs)).catch(() => undefined);
    const timer = setInterval(renew, this.config.turns.leaseMs);
    return exchange.finally(() => clearInterval(timer));
  }

  /** Waits out a short fault of the database, as the provider's count would otherwise be replaced by an estimate. */
  private async settle(tenantId: string, call: BilledCall, tokens: Tokens, estimated: boolean): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.db.run(tenantId, (tx) => settleCall(tx, call, tokens, estimated));
      } catch (error) {
        if (attempt === SETTLE_ATTEMPTS) throw error;
        await sleep(FIRST_PAUSE_MS * attempt);
      }
    }
  }

  private async exchange(
    { provider }: ProvidedModel,
    apiKey: string,
    json: string,
    request: ModelRequest,
    relay: ResponseRelay,
  ): Promise<Exchange> {
    const api = WIRE_APIS[provider.api];
    const upstream = new AbortController();
    const linger = (): void => void setTimeout(() => upstream.abort(), LINGER_MS).unref();
    if (request.signal.aborted) linger();
    request.signal.addEventListener('abort', linger);
    let status: number | undefined;
    let retryAfterMs: number | undefined;
    try {
      const response = await this.outbound.request(provider.baseUrl + api.path, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'user-agent': 'workmate',
          ...api.headers(apiKey, request.headers),
        },
        body: json,
        signal: upstream.signal,
        silenceMs: this.config.modelSilenceMs,
      });
      status = response.statusCode;
      retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
      const isStream = status < 300 && String(response.headers['content-type']).includes('text/event-stream');
      await (isStream ? relay.relayStream(response.body) : relay.relayWhole(response.body));
    } catch (error) {
      if (status === undefined)
        return { failure: new ModelFailure(error instanceof Refusal ? 'private_address' : 'provider_unreachable') };
    } finally {
      request.signal.removeEventListener('abort', linger);
    }
    const { error, finished } = relay.reading;
    if (status >= 300 || error) {
      return {
        status,
        retryAfterMs,
        failure: failureOf(status, error && { ...error, message: withoutKey(error.message ?? '', apiKey) }),
      };
    }
    return finished
      ? { status }
      : { status, failure: new ModelFailure(relay.hasPassedOn ? 'provider_stream_cut' : 'provider_error') };
  }
}

/** Providers quote the key in their errors. */
function withoutKey(text: string, apiKey: string): string {
  return text.replaceAll(apiKey, '[key]');
}

function estimate({ tokens, generatedBytes }: Reading, estimatedInput: number): Tokens {
  const known = tokens ?? { ...NO_TOKENS, input: estimatedInput };
  return { ...known, output: Math.max(known.output, Math.ceil(generatedBytes / BYTES_PER_TOKEN)) };
}
