import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { type Attributes, type Counter, type Histogram, type Meter, metrics } from '@opentelemetry/api';

// An instrument that is made before telemetry starts stays mute, so providers make theirs when they are constructed.

/** A scrape has to answer also while the database does not. */
const READING_MS = 3000;

export type Readings = [value: number, labels?: Attributes][];

const logger = new Logger('Telemetry');
let areGaugesRead = true;
const meter = (): Meter => metrics.getMeter('workmate');

/** `known` series begin at zero, as Prometheus sees no increase in the first sample of a series. */
export function counter(name: string, description: string, known: Attributes[] = []): Counter {
  const made = meter().createCounter(name, { description });
  for (const labels of known) made.add(0, labels);
  return made;
}

export function histogram(name: string, description: string, unit: string, bounds: number[]): Histogram {
  return meter().createHistogram(name, { description, unit, advice: { explicitBucketBoundaries: bounds } });
}

/** `read` is called only when metrics are collected. If it fails or hangs, the gauge is left out. */
export function gauge(name: string, description: string, read: () => Readings | Promise<Readings>, unit = ''): void {
  // Collections share a reading, so that those of a slow database do not pile up in the pool.
  let reading: Promise<Readings> | undefined;
  meter()
    .createObservableGauge(name, { description, unit })
    .addCallback(async (result) => {
      if (!areGaugesRead) return;
      reading ??= Promise.resolve()
        .then(read)
        .catch((err: unknown) => {
          logger.warn({ err, name }, 'a gauge could not be read');
          return [];
        })
        .finally(() => (reading = undefined));
      const readings = await Promise.race([reading, sleep<Readings>(READING_MS, [], { ref: false })]);
      for (const [value, labels] of readings) result.observe(value, labels);
    });
}

/** For the last collection, which comes when what they read has been closed. */
export function stopGauges(): void {
  areGaugesRead = false;
}

export function secondsSince(start: Date): number {
  // The start may be by the database's clock.
  return Math.max(0, Date.now() - start.getTime()) / 1000;
}
