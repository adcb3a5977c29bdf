import { metrics } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import type { Resource } from '@opentelemetry/resources';
import {
  AggregationTemporality,
  type CollectionResult,
  InstrumentType,
  MeterProvider,
  type MetricData,
  type MetricReader,
  PeriodicExportingMetricReader,
  type PushMetricExporter,
} from '@opentelemetry/sdk-metrics';
import pLimit from 'p-limit';
import { CodedError } from '../errors.js';
import type { OtlpProtocol, TelemetrySettings } from './settings.js';

const EXPORTERS: Record<OtlpProtocol, () => Promise<{ OTLPMetricExporter: new () => PushMetricExporter }>> = {
  'http/protobuf': () => import('@opentelemetry/exporter-metrics-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-metrics-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-metrics-otlp-grpc'),
};

const UNIT_SUFFIXES: Record<string, string> = { s: '_seconds', By: '_bytes' };

function withUnit(metric: MetricData): MetricData {
  const { name, unit } = metric.descriptor;
  return { ...metric, descriptor: { ...metric.descriptor, name: name + (UNIT_SUFFIXES[unit] ?? '') } };
}

/** The SDK would otherwise repeat the last value of a gauge that can no longer be read. */
function temporalityOf(type: InstrumentType, usual: AggregationTemporality): AggregationTemporality {
  return type === InstrumentType.OBSERVABLE_GAUGE ? AggregationTemporality.DELTA : usual;
}

/** Prometheus adds the unit to a name that comes by OTLP. This does too, so that one set of rules fits both ways. */
class ScrapeEndpoint extends PrometheusExporter {
  /** Of two collections that overlap, only one would get the gauges. */
  private readonly oneAtATime = pLimit(1);

  override async collect(): Promise<CollectionResult> {
    const collected = await this.oneAtATime(() => super.collect());
    for (const scope of collected.resourceMetrics.scopeMetrics) scope.metrics = scope.metrics.map(withUnit);
    return collected;
  }

  override selectAggregationTemporality(type: InstrumentType): AggregationTemporality {
    return temporalityOf(type, super.selectAggregationTemporality(type));
  }
}

class PushingReader extends PeriodicExportingMetricReader {
  override selectAggregationTemporality(type: InstrumentType): AggregationTemporality {
    return temporalityOf(type, super.selectAggregationTemporality(type));
  }
}

export async function startMetrics(
  resource: Resource,
  host: string,
  { push, metricsPort: port }: TelemetrySettings,
): Promise<MeterProvider> {
  const endpoint = port && new ScrapeEndpoint({ host, port, preventServerStart: true, withoutScopeInfo: true });
  const readers: MetricReader[] = endpoint ? [endpoint] : [];
  if (push) {
    const { OTLPMetricExporter } = await EXPORTERS[push.protocol]();
    const timing = { exportIntervalMillis: push.everyMs, exportTimeoutMillis: push.timeoutMs };
    readers.push(new PushingReader({ exporter: new OTLPMetricExporter(), ...timing }));
  }
  const provider = new MeterProvider({ resource, readers });
  metrics.setGlobalMeterProvider(provider);
  if (endpoint)
    await endpoint.startServer().catch((cause: Error) => {
      throw new CodedError(
        'cannot_listen',
        `Could not serve metrics on port ${port} of ${host} (${cause.message}). Choose another with WORKMATE_METRICS_PORT.`,
        { cause },
      );
    });
  return provider;
}
