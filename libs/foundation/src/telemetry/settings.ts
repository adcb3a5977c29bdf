import { unescape } from 'node:querystring';
import { z } from 'zod';
import { CodedError } from '../errors.js';

const oneOf = <const Word extends string>(...words: Word[]): z.ZodType<Word | undefined, string | undefined> =>
  z.enum(words, `must be one of ${words.join(', ')}`).optional();

const protocol = oneOf('http/protobuf', 'http/json', 'grpc');
const exporter = oneOf('otlp', 'none');
const headers = z
  .string()
  .regex(/^[\w .-]+=[^,]+(,[\w .-]+=[^,]+)*$/, 'must look like NAME=VALUE,NAME=VALUE')
  .optional();
const PORT = 'must be a port from 1 to 65535';
const RATIO = 'must be a number from 0 to 1';
const MILLISECONDS = 'must be a positive number of milliseconds';
const milliseconds = z.coerce.number(MILLISECONDS).positive(MILLISECONDS);

/** The SDK reads most of these itself. It passes over a wrong one, which would leave the operator without data and without a reason. */
const Variables = z.object({
  WORKMATE_METRICS_PORT: z.coerce.number(PORT).int(PORT).min(1, PORT).max(65535, PORT).optional(),
  OTEL_SDK_DISABLED: z.string().toLowerCase().optional().pipe(oneOf('true', 'false')),
  OTEL_TRACES_EXPORTER: exporter,
  OTEL_METRICS_EXPORTER: exporter,
  OTEL_EXPORTER_OTLP_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
  OTEL_EXPORTER_OTLP_METRICS_PROTOCOL: protocol,
  OTEL_EXPORTER_OTLP_HEADERS: headers,
  OTEL_EXPORTER_OTLP_TRACES_HEADERS: headers,
  OTEL_EXPORTER_OTLP_METRICS_HEADERS: headers,
  OTEL_TRACES_SAMPLER: oneOf(
    ...['always_on', 'always_off', 'traceidratio'].flatMap((sampler) => [sampler, `parentbased_${sampler}`]),
  ),
  OTEL_TRACES_SAMPLER_ARG: z.coerce.number(RATIO).min(0, RATIO).max(1, RATIO).optional(),
  OTEL_METRIC_EXPORT_INTERVAL: milliseconds.default(60_000),
  OTEL_METRIC_EXPORT_TIMEOUT: milliseconds.default(30_000),
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: z
    .string()
    .toLowerCase()
    .optional()
    .pipe(oneOf('true', 'false', 'no_content', 'span_only', 'event_only', 'span_and_event')),
});
type Variables = z.output<typeof Variables>;

export type OtlpProtocol = NonNullable<z.output<typeof protocol>>;

export interface TelemetrySettings {
  exportsTraces: boolean;
  capturesContent: boolean;
  /** Of the metrics, by OTLP. */
  push: { protocol: OtlpProtocol; everyMs: number; timeoutMs: number } | undefined;
  metricsPort: number | undefined;
}

/** How a signal leaves, if it does. Without a word from the operator, nothing is sent to the SDK's default address. */
function protocolOf(env: Variables, signal: 'TRACES' | 'METRICS', context: z.RefinementCtx): OtlpProtocol | undefined {
  const own = `OTEL_EXPORTER_OTLP_${signal}_ENDPOINT` as const;
  const variable = env[own] ? own : 'OTEL_EXPORTER_OTLP_ENDPOINT';
  const endpoint = env[variable];
  if ((env[`OTEL_${signal}_EXPORTER`] ?? (endpoint ? 'otlp' : 'none')) === 'none') return undefined;
  const chosen = env[`OTEL_EXPORTER_OTLP_${signal}_PROTOCOL`] ?? env.OTEL_EXPORTER_OTLP_PROTOCOL ?? 'http/protobuf';
  // A gRPC address may come without a scheme.
  if (endpoint && chosen !== 'grpc' && !z.url({ protocol: /^https?$/ }).safeParse(endpoint).success)
    context.addIssue({ code: 'custom', path: [variable], message: 'must look like http://HOST:4318' });
  return chosen;
}

const Settings = Variables.transform((env, context): TelemetrySettings => {
  if (env.OTEL_SDK_DISABLED === 'true')
    return { exportsTraces: false, capturesContent: false, push: undefined, metricsPort: undefined };
  const pushed = protocolOf(env, 'METRICS', context);
  const everyMs = env.OTEL_METRIC_EXPORT_INTERVAL;
  return {
    exportsTraces: protocolOf(env, 'TRACES', context) !== undefined,
    capturesContent: /^(true|span_)/.test(env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? ''),
    push: pushed && { protocol: pushed, everyMs, timeoutMs: Math.min(everyMs, env.OTEL_METRIC_EXPORT_TIMEOUT) },
    metricsPort: env.WORKMATE_METRICS_PORT,
  };
});

export function readTelemetrySettings(env: NodeJS.ProcessEnv): TelemetrySettings {
  const given = Object.keys(Variables.shape).map((name) => [name, env[name]?.trim() || undefined] as const);
  const parsed = Settings.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = new Set(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`));
  throw new CodedError('invalid_settings', `These settings are wrong:\n  ${[...problems].join('\n  ')}`);
}

/** What opens the collector: each header's value as written and as sent, with and without a scheme such as "Bearer". */
export function collectorSecrets(env: NodeJS.ProcessEnv): string[] {
  return ['', 'TRACES_', 'METRICS_'].flatMap((signal) => {
    const pairs = env[`OTEL_EXPORTER_OTLP_${signal}HEADERS`]?.split(',') ?? [];
    const password = URL.parse(env[`OTEL_EXPORTER_OTLP_${signal}ENDPOINT`] ?? '')?.password ?? '';
    return [...pairs.map((pair) => pair.slice(pair.indexOf('=') + 1).trim()), password]
      .flatMap((value) => [value, unescape(value), unescape(value).replace(/^\S+\s+/, '')])
      .filter(Boolean);
  });
}
