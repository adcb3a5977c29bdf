import { Collector } from '../stand-ins/collector.js';
import { freePorts } from './ports.js';
import { useWorld } from './world.js';

export const COLLECTOR_KEY = 'collector-key-7f3a9c21';

/** A world that reports to a collector without delay, and serves its metrics. */
export function useWatchedWorld(env: NodeJS.ProcessEnv = {}) {
  const collector = new Collector();
  const ports = { api: 0, worker: 0 };
  beforeAll(async () => {
    await collector.start();
    ports.api = await freePorts(2);
    ports.worker = ports.api + 1;
  });
  const world = useWorld('bubblewrap', () => ({
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${COLLECTOR_KEY}`,
    OTEL_BSP_SCHEDULE_DELAY: '100',
    OTEL_METRIC_EXPORT_INTERVAL: '2000',
    WORKMATE_METRICS_PORT: String(ports.api),
    ...env,
  }));
  afterAll(() => collector.stop());
  return { world, collector, ports };
}

export const named = (spans, name: string) => spans.filter((span) => span.name === name);

/** Each span as "PARENT > NAME". */
export const edgesOf = (spans): string[] => spans.map(({ parent, name }) => `${parent?.name ?? ''} > ${name}`);
