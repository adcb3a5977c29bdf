import type { Span } from '@opentelemetry/api';
import type { Mask } from '#libs/masking';
import { shorten } from '../values.js';

/** Collectors refuse a whole batch that is too large. */
const LONGEST_TEXT = 16_000;

let isCaptured = false;

export function captureContent(isWanted: boolean): void {
  isCaptured = isWanted;
}

/** The one way for people's words into a span: only where the operator has asked, and masked before they are cut. */
export function addContent(span: Span, attribute: string, mask: Mask, content: unknown): void {
  if (!isCaptured || !span.isRecording() || content === undefined || content === null) return;
  const cut = (_name: string, value: unknown): unknown =>
    typeof value === 'string' ? shorten(value, LONGEST_TEXT) : value;
  span.setAttribute(attribute, shorten(JSON.stringify(mask.value(content), cut), 4 * LONGEST_TEXT));
}
