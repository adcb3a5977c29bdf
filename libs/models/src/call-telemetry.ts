import { type Attributes, SpanKind } from '@opentelemetry/api';
import type { Payer, Tokens } from '#libs/billing';
import { counter, histogram, markFailed, startSpan } from '#libs/foundation';
import { PRESETS } from './presets.js';
import type { ProvidedModel } from './providers.js';

// The conventions' own bounds, with room added for a model that thinks for minutes.
const SECONDS = Array.from({ length: 16 }, (_, power) => 0.01 * 2 ** power);
const TOKENS = Array.from({ length: 14 }, (_, power) => 4 ** power);
const TOKEN_CLASSES = { input: 'input', cacheRead: 'cache_read', cacheWrite: 'cache_write', output: 'output' } as const;

const PRESET_MODELS = new Set(PRESETS.flatMap(({ models }) => models.map(({ id }) => id)));

export interface CallFacts {
  id: string;
  tenantId: string;
  model: ProvidedModel;
  purpose: Payer['purpose'];
  isStream: boolean;
}

export interface CallEnding {
  status: number | undefined;
  errorType: string | undefined;
  tokens: Tokens;
  estimated: boolean;
  /** By `performance.now()`. */
  firstChunkAt: number | undefined;
}

/** A server that Workmate has no preset for goes by the API that it speaks. */
export function providerNameOf({ provider }: ProvidedModel): string {
  const preset = PRESETS.find(({ baseUrl }) => baseUrl === provider.baseUrl);
  return preset?.slug ?? (provider.api === 'anthropic' ? 'anthropic' : 'openai');
}

/** Each request to a provider, by the GenAI conventions. */
export class CallTelemetry {
  private readonly duration = histogram('gen_ai.client.operation.duration', 'How long a model call took', 's', SECONDS);
  private readonly firstChunk = histogram(
    'gen_ai.client.operation.time_to_first_chunk',
    'Until the first bytes of a streamed response',
    's',
    SECONDS,
  );
  private readonly usage = histogram('gen_ai.client.token.usage', 'The tokens of a model call', '{token}', TOKENS);
  private readonly tokens = counter('workmate.tokens', 'Tokens by the classes that they are priced in');

  /** Returns what to call when the response is over. */
  begin({ id, tenantId, model, purpose, isStream }: CallFacts): (ending: CallEnding) => void {
    const started = performance.now();
    const labels: Attributes = {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': providerNameOf(model),
      // Tenants name their own models, and every name would be a set of series.
      'gen_ai.request.model': model.operatorPrice || PRESET_MODELS.has(model.id) ? model.id : '_OTHER',
      'workmate.key_owner': model.operatorPrice ? 'operator' : 'tenant',
    };
    const server = new URL(model.provider.baseUrl);
    const span = startSpan(`chat ${model.id}`, {
      kind: SpanKind.CLIENT,
      attributes: {
        ...labels,
        'gen_ai.request.model': model.id,
        'gen_ai.request.stream': isStream,
        'server.address': server.hostname,
        'server.port': Number(server.port) || (server.protocol === 'https:' ? 443 : 80),
        'workmate.tenant.id': tenantId,
        'workmate.call.id': id,
        'workmate.call.purpose': purpose,
      },
    });
    return ({ status, errorType, tokens, estimated, firstChunkAt }) => {
      // The conventions count cached tokens as input, where the ledger keeps them apart.
      const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
      const firstChunk = isStream && firstChunkAt && !errorType ? (firstChunkAt - started) / 1000 : undefined;
      if (errorType) markFailed(span, errorType);
      span.setAttributes({
        'http.response.status_code': status,
        'gen_ai.response.time_to_first_chunk': firstChunk,
        'gen_ai.usage.input_tokens': input,
        'gen_ai.usage.cache_read.input_tokens': tokens.cacheRead,
        'gen_ai.usage.cache_creation.input_tokens': tokens.cacheWrite,
        'gen_ai.usage.output_tokens': tokens.output,
        'workmate.usage.estimated': estimated,
      });
      span.end();
      this.duration.record((performance.now() - started) / 1000, {
        ...labels,
        ...(errorType && { 'error.type': errorType }),
      });
      if (firstChunk !== undefined) this.firstChunk.record(firstChunk, labels);
      if (input + tokens.output === 0) return;
      this.usage.record(input, { ...labels, 'gen_ai.token.type': 'input' });
      this.usage.record(tokens.output, { ...labels, 'gen_ai.token.type': 'output' });
      for (const [field, name] of Object.entries(TOKEN_CLASSES))
        this.tokens.add(tokens[field as keyof Tokens], { class: name, purpose });
    };
  }
}
