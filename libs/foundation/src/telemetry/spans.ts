import {
  type Context,
  context,
  isSpanContextValid,
  type Link,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  type SpanOptions,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { CodedError } from '../errors.js';

/** W3C Trace Context, which is also how a row names the span that made it. */
const TRACEPARENT = /^00-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})$/;

const tracer = trace.getTracer('workmate');

export interface SpanPlan extends Omit<SpanOptions, 'links'> {
  /** The stored traceparent to go on from, and null to begin a trace. Without it, the active span is the parent. */
  parent?: string | null;
  /** The traceparents of other causes. */
  links?: (string | null | undefined)[];
}

function parse(traceparent: string | null | undefined): SpanContext | undefined {
  const [, traceId = '', spanId = '', flags = ''] = TRACEPARENT.exec(traceparent ?? '') ?? [];
  const found = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(found) ? found : undefined;
}

function contextOf(traceparent: string | null): Context {
  const parent = parse(traceparent);
  return parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
}

function activeSpan(): SpanContext | undefined {
  const active = trace.getActiveSpan()?.spanContext();
  return active && isSpanContextValid(active) ? active : undefined;
}

/** For a row whose work another process may take up. Null where nothing is traced. */
export function currentTraceparent(): string | null {
  const active = activeSpan();
  return active ? `00-${active.traceId}-${active.spanId}-${active.traceFlags.toString(16).padStart(2, '0')}` : null;
}

/** For a line of the log. */
export function traceFields(): Record<string, string> {
  const active = activeSpan();
  return active ? { trace_id: active.traceId, span_id: active.spanId } : {};
}

export function startSpan(name: string, { parent, links = [], ...options }: SpanPlan = {}): Span {
  const causes = links.map(parse).flatMap((cause): Link[] => (cause ? [{ context: cause }] : []));
  const within = parent === undefined ? context.active() : contextOf(parent);
  return tracer.startSpan(name, { ...options, links: causes }, within);
}

/** Makes `span` the parent of the spans that `work` starts. */
export function underSpan<Result>(span: Span, work: () => Result): Result {
  return context.with(trace.setSpan(ROOT_CONTEXT, span), work);
}

export async function inSpan<Result>(
  name: string,
  plan: SpanPlan,
  work: (span: Span) => Promise<Result>,
): Promise<Result> {
  const span = startSpan(name, plan);
  try {
    return await underSpan(span, () => work(span));
  } catch (error) {
    markFailed(span, errorTypeOf(error));
    throw error;
  } finally {
    span.end();
  }
}

/** For work that whoever sets it off has no part in. */
export function untraced<Result>(work: () => Result): Result {
  return context.with(ROOT_CONTEXT, work);
}

/** Never the message, which can quote what people wrote. */
export function errorTypeOf(error: unknown): string {
  if (error instanceof CodedError) return error.code;
  return error instanceof Error ? error.constructor.name : '_OTHER';
}

export function markFailed(span: Span, errorType: string): void {
  span.setAttribute('error.type', errorType).setStatus({ code: SpanStatusCode.ERROR });
}
