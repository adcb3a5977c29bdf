import { collectorSecrets, readTelemetrySettings } from './settings.js';

const OTEL_EXPORTER_OTLP_ENDPOINT = 'http://collector:4318';
const CAPTURE = 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT';
const OFF = { exportsTraces: false, capturesContent: false, push: undefined, metricsPort: undefined };
const push = { protocol: 'http/protobuf', everyMs: 60_000, timeoutMs: 30_000 };

it.each<[string, NodeJS.ProcessEnv, object]>([
  ['nothing by default', { OTEL_SERVICE_NAME: 'ours', WORKMATE_METRICS_PORT: ' ' }, {}],
  ['both signals to an endpoint', { OTEL_EXPORTER_OTLP_ENDPOINT }, { exportsTraces: true, push }],
  ['one signal to its own', { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://c/v1/traces' }, { exportsTraces: true }],
  ['no signal that is turned off', { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_TRACES_EXPORTER: 'none' }, { push }],
  ['to the default address if told to', { OTEL_TRACES_EXPORTER: 'otlp' }, { exportsTraces: true }],
  [
    'by gRPC, with a timeout that fits the interval',
    {
      OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: 'c:4317',
      OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc',
      OTEL_METRIC_EXPORT_INTERVAL: '5000',
    },
    { push: { protocol: 'grpc', everyMs: 5000, timeoutMs: 5000 } },
  ],
  ['to Prometheus alone', { WORKMATE_METRICS_PORT: '9464' }, { metricsPort: 9464 }],
  [
    'nothing when disabled',
    { OTEL_EXPORTER_OTLP_ENDPOINT, WORKMATE_METRICS_PORT: '9464', OTEL_SDK_DISABLED: 'TRUE' },
    {},
  ],
  ['content that is wanted in spans', { [CAPTURE]: 'SPAN_ONLY' }, { capturesContent: true }],
  ['no content that is wanted elsewhere', { [CAPTURE]: 'EVENT_ONLY' }, {}],
])('reports %s', (_name, env, expected) => expect(readTelemetrySettings(env)).toEqual({ ...OFF, ...expected }));

it.each([
  ['WORKMATE_METRICS_PORT', 'hush', 'must be a port'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'hush:4318', 'must look like http://HOST:4318'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'hush', 'must be one of http/protobuf, http/json, grpc'],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization: Bearer hush', 'must look like NAME=VALUE'],
  ['OTEL_TRACES_SAMPLER', 'hush', 'must be one of always_on'],
  ['OTEL_TRACES_SAMPLER_ARG', '10', 'must be a number from 0 to 1'],
  [CAPTURE, 'hush', 'must be one of true, false'],
])('names a wrong %s, without its value', (name, value, problem) => {
  const read = () => readTelemetrySettings({ [name]: value });
  expect(read).toThrow(`${name}: ${problem}`);
  expect(read).not.toThrow('hush');
});

it("finds the collector's secrets", () => {
  const secrets = collectorSecrets({
    OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Basic%20b25lOjE=, x-key=two-2',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://me:thr%40ee@collector',
  });
  expect(secrets).toEqual(expect.arrayContaining(['b25lOjE=', 'two-2', 'thr@ee']));
});
