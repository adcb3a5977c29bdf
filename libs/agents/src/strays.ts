import type { Readable } from 'node:stream';
import { CodedError } from '#libs/foundation';

/** A banner may come long before the first message. */
const PATIENCE_MS = 20_000;
const MESSAGE = /(^|\n)\s*\{[^\n]*"jsonrpc"/;
const LOOKS_BACK = 65_536;

/** Notices an agent whose stdout holds something other than ACP. Stray lines beside real messages do no harm. */
export class Strays {
  /** Set while it has printed something, and no message. */
  failure: CodedError | undefined;
  onHopeless: (failure: CodedError) => void = () => undefined;

  async *watch(output: Readable): AsyncGenerator<Buffer> {
    let [printed, speaksAcp] = ['', false];
    let timer: NodeJS.Timeout | undefined;
    try {
      for await (const bytes of output as AsyncIterable<Buffer>) {
        if (!speaksAcp) {
          printed = printed.slice(-LOOKS_BACK) + bytes.toString();
          speaksAcp = MESSAGE.test(printed);
          this.failure = speaksAcp
            ? undefined
            : new CodedError(
                'agent_garbage',
                'The agent prints something other than ACP. Check that its command starts it in ACP mode, and that it logs to stderr.',
              );
          timer ??= setTimeout(() => this.failure && this.onHopeless(this.failure), PATIENCE_MS).unref();
        }
        yield bytes;
      }
    } finally {
      clearTimeout(timer);
    }
  }
}
