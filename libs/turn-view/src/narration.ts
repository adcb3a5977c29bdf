import { z } from 'zod';
import { mayBecomeSilence } from './silence.js';

const Update = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: z.literal('agent_message_chunk'),
    content: z.object({ type: z.literal('text'), text: z.string() }),
  }),
  z.object({
    sessionUpdate: z.literal(['tool_call', 'tool_call_update']),
    toolCallId: z.string(),
    title: z.string().nullish(),
    status: z.string().nullish(),
  }),
]);

export const Progress = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('tool'),
    id: z.string(),
    title: z.string(),
    status: z.enum(['running', 'done', 'failed']),
  }),
]);
export type Progress = z.infer<typeof Progress>;

/** Folds an agent's updates into what people see while it works, and into its answer. */
export class Narration {
  private readonly titles = new Map<string, string>();
  private readonly running = new Set<string>();
  /** What the agent has said since its last tool call. */
  private passage = '';
  private shown = 0;
  private earlierPassage = '';

  /** The last thing that the agent said; what came before a tool call is only thinking aloud. */
  get answer(): string {
    return this.passage.trim() || this.earlierPassage;
  }

  get isEmpty(): boolean {
    return this.titles.size === 0 && this.passage === '';
  }

  get hasToolRunning(): boolean {
    return this.running.size > 0;
  }

  add(raw: unknown): Progress | undefined {
    const update = Update.safeParse(raw).data;
    if (!update) return undefined;
    if (update.sessionUpdate === 'agent_message_chunk') return this.say(update.content.text);

    const id = update.toolCallId;
    if (update.sessionUpdate === 'tool_call') [this.earlierPassage, this.passage, this.shown] = [this.answer, '', 0];
    const title = update.title ?? this.titles.get(id) ?? 'tool';
    const status = update.status === 'completed' ? 'done' : update.status === 'failed' ? 'failed' : 'running';
    const isNews = title !== this.titles.get(id) || (status === 'running') !== this.running.has(id);
    this.titles.set(id, title);
    if (status === 'running') this.running.add(id);
    else this.running.delete(id);
    return isNews ? { type: 'tool', id, title, status } : undefined;
  }

  /** The model's answer broke off, and what comes next is a new one. */
  startOver(): void {
    [this.passage, this.shown] = ['', 0];
  }

  private say(text: string): Progress | undefined {
    this.passage += text;
    if (this.shown === 0 && mayBecomeSilence(this.passage)) return undefined;
    const unshown = this.shown === 0 ? this.passage : text;
    this.shown = this.passage.length;
    return { type: 'text', text: unshown };
  }
}
