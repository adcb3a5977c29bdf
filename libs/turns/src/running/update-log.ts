import type { SessionUpdate } from '@agentclientprotocol/sdk';
import type { LogWriter } from '#libs/audit';

const JOIN_FOR_MS = 40;
const JOIN_UP_TO = 8000;

/** Logs an agent's updates. Text comes a token at a time, so chunks that follow closely become one event. */
export class UpdateLog {
  private joined: { kind: string; text: string } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly log: LogWriter) {}

  add(update: SessionUpdate): void {
    const kind = update.sessionUpdate;
    const isText = (kind === 'agent_message_chunk' || kind === 'agent_thought_chunk') && update.content.type === 'text';
    if (kind === 'tool_call' || (isText && this.joined?.kind !== kind)) this.flush();
    else if (!isText || (this.joined?.text.length ?? 0) > JOIN_UP_TO) this.flushSettled();
    if (!isText || update.content.type !== 'text')
      return this.log.add({ type: 'agent_update', data: { kind }, payload: update });
    this.joined ??= { kind, text: '' };
    this.timer ??= setTimeout(() => this.flushSettled(), JOIN_FOR_MS);
    this.joined.text += update.content.text;
  }

  /** For the end of a passage. */
  flush(): void {
    this.write(Infinity);
  }

  /** What may be the beginning of a secret waits for the next chunk, as only a whole one is masked. */
  private flushSettled(): void {
    this.write(this.log.mask.settledLength(this.joined?.text ?? ''));
  }

  private write(length: number): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.joined) return;
    const { kind } = this.joined;
    const [text, rest] = [this.joined.text.slice(0, length), this.joined.text.slice(length)];
    this.joined = rest ? { kind, text: rest } : undefined;
    if (!text) return;
    this.log.add({
      type: 'agent_update',
      data: { kind },
      payload: { sessionUpdate: kind, content: { type: 'text', text } },
    });
  }
}
