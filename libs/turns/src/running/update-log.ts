import type { SessionUpdate } from '@agentclientprotocol/sdk';
import type { LogWriter } from '#libs/audit';

const JOIN_FOR_MS = 40;
const JOIN_UP_TO = 8000;

/** Logs an agent's updates. Text comes a token at a time, so chunks that follow closely become one event. */
export class UpdateLog {
  private joined: { kind: string; text: string; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly log: LogWriter) {}

  add(update: SessionUpdate): void {
    const kind = update.sessionUpdate;
    const isText = (kind === 'agent_message_chunk' || kind === 'agent_thought_chunk') && update.content.type === 'text';
    if (this.joined && (!isText || this.joined.kind !== kind || this.joined.text.length > JOIN_UP_TO)) this.flush();
    if (!isText || update.content.type !== 'text')
      return this.log.add({ type: 'agent_update', data: { kind }, payload: update });
    this.joined ??= { kind, text: '', timer: setTimeout(() => this.flush(), JOIN_FOR_MS) };
    this.joined.text += update.content.text;
  }

  flush(): void {
    if (!this.joined) return;
    const { kind, text, timer } = this.joined;
    clearTimeout(timer);
    this.joined = undefined;
    this.log.add({
      type: 'agent_update',
      data: { kind },
      payload: { sessionUpdate: kind, content: { type: 'text', text } },
    });
  }
}
