import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { parseJson } from '#libs/foundation';
import type { Reading, RequestBody, WireApi } from './wire/wire-api.js';

const MAX_RESPONSE_BYTES = 64 * 2 ** 20;

/** Where a model's response goes. */
export interface ResponseSink {
  /** Awaited before the first tool call is passed on. */
  beforeToolCall(): Promise<void>;
  write(contentType: string, text: string): void;
}

/** Passes a provider's response on as it arrives, and reads it on the way. */
export class ResponseRelay {
  readonly reading: Reading = { counted: false, finished: false, hasToolCall: false, generatedBytes: 0 };
  /** All that arrived, for the log. */
  received = '';
  hasPassedOn = false;
  /** By `performance.now()`. */
  firstChunkAt: number | undefined;

  constructor(
    private readonly api: WireApi,
    private readonly asked: RequestBody,
    private readonly sink: ResponseSink,
  ) {}

  async relayStream(body: AsyncIterable<Uint8Array>): Promise<void> {
    const events: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (event) => events.push(event) });
    for await (const text of this.receive(body)) {
      parser.feed(text);
      let passing = '';
      for (const { event, data } of events.splice(0)) {
        const value = await this.read(data);
        if (this.reading.error || this.api.isUnasked?.(value, this.asked)) continue;
        this.reading.finished ||= data === '[DONE]';
        passing += `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
      }
      if (passing) this.passOn('text/event-stream', passing);
    }
  }

  async relayWhole(body: AsyncIterable<Uint8Array>): Promise<void> {
    await Array.fromAsync(this.receive(body));
    await this.read(this.received);
    if (this.reading.finished && !this.reading.error) this.passOn('application/json', this.received);
  }

  private async *receive(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    for await (const bytes of body) {
      this.firstChunkAt ??= performance.now();
      const text = decoder.decode(bytes, { stream: true });
      this.received += text;
      if (this.received.length > MAX_RESPONSE_BYTES) throw new Error('The response is too large.');
      yield text;
    }
  }

  private async read(json: string): Promise<unknown> {
    const value = parseJson(json);
    const hadToolCall = this.reading.hasToolCall;
    this.api.read(value, this.reading);
    if (this.reading.hasToolCall && !hadToolCall) await this.sink.beforeToolCall();
    return value;
  }

  private passOn(contentType: string, text: string): void {
    this.hasPassedOn = true;
    this.sink.write(contentType, text);
  }
}
