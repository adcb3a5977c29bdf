import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { diag, DiagLogLevel } from '@opentelemetry/api';
import { captureContent } from './content.js';
import { stopGauges } from './instruments.js';
import type { TelemetrySettings } from './settings.js';

/** A collector that is away must not hold up a shutdown. */
const FLUSH_MS = 3000;

export interface Telemetry {
  isOn: boolean;
  /** Sends what is left. */
  stop(): Promise<void>;
}

const logger = new Logger('Telemetry');

/** Each SDK takes megabytes, so only those that the settings ask for are loaded. Call it before any instrument is made. */
export async function startTelemetry(app: string, host: string, settings: TelemetrySettings): Promise<Telemetry> {
  const hasMetrics = settings.push !== undefined || settings.metricsPort !== undefined;
  if (!hasMetrics && !settings.exportsTraces) return { isOn: false, stop: () => Promise.resolve() };

  const resource = await (await import('./resource.js')).resourceOf(app);
  const providers: { shutdown(): Promise<void> }[] = [];
  if (hasMetrics) providers.push(await (await import('./metrics-sdk.js')).startMetrics(resource, host, settings));
  if (settings.exportsTraces) {
    const { NodeSDK } = await import('@opentelemetry/sdk-node');
    const tracing = new NodeSDK({ resource, autoDetectResources: false, metricReaders: [], logRecordProcessors: [] });
    tracing.start();
    providers.push(tracing);
    captureContent(settings.capturesContent);
  }
  logTrouble();
  return {
    isOn: true,
    stop: async () => {
      stopGauges();
      await Promise.race([Promise.allSettled(providers.map((provider) => provider.shutdown())), sleep(FLUSH_MS)]);
    },
  };
}

/** Through the process's log, which masks secrets, and not on the console. */
function logTrouble(): void {
  const warn = (reason: unknown): void => logger.warn({ reason: String(reason) }, 'telemetry is in trouble');
  diag.setLogger(
    { error: warn, warn, info: warn, debug: warn, verbose: warn },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
}
