import type { ItemOf } from '../api/types';

export type LogEvent = ItemOf<'/api/v1/turns/{id}/events'>;

/** One line of a timeline. Many events can be one moment: a streamed text, a tool call, a model call. */
export type Moment = { id: string; at: string } & (
  | { kind: 'said' | 'thought'; text: string }
  | { kind: 'tool'; title: string; hasFailed: boolean; input: unknown; output: unknown }
  | { kind: 'call'; request: LogEvent; response?: LogEvent }
  | { kind: 'other'; event: LogEvent }
);

/** Payloads are what an agent or a provider sent, so nothing about their shape is taken for granted. */
export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

/** The words in a message's content, whichever of the wire APIs it is in. */
export function wordsIn(content: unknown): string {
  if (Array.isArray(content)) return content.map(wordsIn).filter(Boolean).join('\n\n');
  if (typeof content !== 'object' || content === null) return asText(content ?? '');
  const { type, text, content: inner, output } = fieldsOf(content);
  if (typeof type === 'string' && type.includes('image')) return `[${type}]`;
  const words = text ?? inner ?? output;
  return words === undefined ? asText(content) : wordsIn(words);
}

export function momentsOf(events: LogEvent[]): Moment[] {
  const moments: Moment[] = [];
  const open = new Map<unknown, Moment>();
  for (const event of events) {
    const [{ id, at, type, data }, update, last] = [event, fieldsOf(event.payload), moments.at(-1)];
    const earlier = open.get(data.callId ?? update.toolCallId);
    const spoken =
      type === 'agent_update' &&
      ({ agent_message_chunk: 'said', agent_thought_chunk: 'thought' } as const)[String(data.kind)];
    if (spoken) {
      if (last?.kind === spoken) last.text += wordsIn(update.content);
      else moments.push({ id, at, kind: spoken, text: wordsIn(update.content) });
    } else if (type === 'model_response' && earlier?.kind === 'call') earlier.response = event;
    else if (type === 'model_request') moments.push(begin(open, data.callId, { id, at, kind: 'call', request: event }));
    else if (type === 'agent_update' && update.toolCallId !== undefined) {
      const tool =
        earlier?.kind === 'tool'
          ? earlier
          : ({
              id,
              at,
              kind: 'tool',
              title: '',
              hasFailed: false,
              input: undefined,
              output: undefined,
            } satisfies Moment);
      const title = fieldsOf(update.rawInput).command ?? update.title ?? tool.title;
      Object.assign(tool, {
        title: asText(title),
        hasFailed: update.status === 'failed',
        input: update.rawInput ?? tool.input,
        output: update.content ?? update.rawOutput ?? tool.output,
      });
      if (tool !== earlier) moments.push(begin(open, update.toolCallId, tool));
    } else if (type !== 'agent_update' || data.kind === 'plan') moments.push({ id, at, kind: 'other', event });
  }
  return moments;
}

function begin(open: Map<unknown, Moment>, key: unknown, moment: Moment): Moment {
  open.set(key, moment);
  return moment;
}
