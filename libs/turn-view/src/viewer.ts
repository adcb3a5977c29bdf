import { z } from 'zod';
import { withoutSilence } from './silence.js';
import { oneLine } from './text.js';
import { Asked, View } from './view.js';

const NEWEST_TOOLS = 50;
const PLAN_STEPS = 100;
const LINE_CHARACTERS = 200;

/** The types of event that a view is made from. */
export const VIEWED_EVENTS = [
  'turn_started',
  'agent_update',
  'question_asked',
  'question_settled',
  'turn_ended',
] as const;

export interface ViewedEvent {
  type: string;
  at: Date;
  data: Record<string, unknown>;
  payload?: unknown;
}

const Steps = z.array(z.object({ content: z.string(), status: z.string().optional() }));
const leniently = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.optional().catch(undefined);

const ToolUpdate = z.object({
  sessionUpdate: z.literal(['tool_call', 'tool_call_update']),
  toolCallId: z.string().max(500),
  title: z.string().nullish(),
  status: z.string().nullish(),
  rawInput: leniently(z.object({ command: leniently(z.string()), todos: leniently(Steps) })).optional(),
  rawOutput: leniently(z.object({ metadata: z.object({ exit: z.number() }) })).optional(),
});
const Update = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
    content: z.object({ type: z.literal('text'), text: z.string() }),
  }),
  z.object({ sessionUpdate: z.literal('plan'), entries: Steps }),
  ToolUpdate,
]);

type Tool = View['tools'][number];

/** Folds a turn's events into its {@link View}. The same events give the same view, live or from the log. */
export class Viewer {
  private status: View['status'] = 'queued';
  private startedAt: Date | undefined;
  private endedAt: Date | undefined;
  private plan: View['plan'] = [];
  private thought = '';
  /** What the agent has said since its last tool call. It is thinking aloud only if another follows. */
  private passage = '';
  private readonly tools = new Map<string, Tool & { isCommand: boolean }>();
  private readonly planningCalls = new Set<string>();
  private readonly questions = new Map<string, Asked>();

  get view(): View {
    const tools = [...this.tools.values()];
    const count = (status: Tool['status']): number => tools.filter((tool) => tool.status === status).length;
    const older = tools.slice(0, -NEWEST_TOOLS).filter(({ status }) => status === 'running');
    return {
      status: this.questions.size > 0 ? 'waiting' : this.status,
      startedAt: this.startedAt?.toISOString() ?? null,
      endedAt: this.endedAt?.toISOString() ?? null,
      plan: this.plan,
      tools: [...older.slice(-NEWEST_TOOLS), ...tools.slice(-NEWEST_TOOLS)].map(({ id, title, status }) => ({
        id,
        title,
        status,
      })),
      toolCounts: { running: count('running'), done: count('done'), failed: count('failed') },
      thought: oneLine(this.thought, LINE_CHARACTERS),
      questions: [...this.questions.values()],
    };
  }

  /** There is more to it than an answer. */
  get hasSteps(): boolean {
    return this.tools.size > 0 || this.hasPlan;
  }

  get hasPlan(): boolean {
    return this.plan.length > 0;
  }

  add({ type, at, data, payload }: ViewedEvent): void {
    if (type === 'agent_update') return this.update(payload);
    if (type === 'question_asked') {
      const asked = Asked.safeParse(payload).data;
      if (asked) this.questions.set(asked.id, asked);
    } else if (type === 'question_settled') this.questions.delete(String(data.id));
    else if (type === 'turn_started') {
      this.startedAt ??= at;
      this.breakOff('running');
    } else if (type === 'turn_ended') {
      this.endedAt = at;
      this.breakOff(View.shape.status.parse(data.status));
    }
  }

  /** Whatever an attempt left running or unanswered ends with it. */
  private breakOff(status: View['status']): void {
    [this.status, this.thought, this.passage] = [status, '', ''];
    this.questions.clear();
    for (const tool of this.tools.values()) if (tool.status === 'running') tool.status = 'failed';
  }

  private update(raw: unknown): void {
    const update = Update.safeParse(raw).data;
    if (!update) return;
    if (update.sessionUpdate === 'plan') this.replan(update.entries);
    else if ('toolCallId' in update) this.use(update);
    else if (update.sessionUpdate === 'agent_thought_chunk')
      this.thought = (this.thought + update.content.text).slice(-LINE_CHARACTERS);
    else this.passage = (this.passage + update.content.text).slice(-LINE_CHARACTERS);
  }

  private use({ sessionUpdate, toolCallId: id, title, status, rawInput, rawOutput }: z.infer<typeof ToolUpdate>): void {
    if (sessionUpdate === 'tool_call')
      [this.thought, this.passage] = [withoutSilence(this.passage.trim()) || this.thought, ''];
    // A call that only writes a plan is no step. In older logs it is all that there is of that plan.
    if (rawInput?.todos) this.replan(rawInput.todos);
    if (rawInput?.todos || title === 'todowrite') this.planningCalls.add(id);
    if (this.planningCalls.has(id)) return void this.tools.delete(id);

    const tool = this.tools.get(id) ?? { id, title: 'tool', status: 'running', isCommand: false };
    const newTitle = rawInput?.command ?? (tool.isCommand ? undefined : title);
    if (newTitle) tool.title = oneLine(newTitle, LINE_CHARACTERS);
    tool.isCommand ||= rawInput?.command !== undefined;
    if (status === 'failed' || status === 'completed')
      tool.status = status === 'failed' || rawOutput?.metadata.exit ? 'failed' : 'done';
    this.tools.set(id, tool);
  }

  private replan(steps: z.infer<typeof Steps>): void {
    this.plan = steps
      .filter(({ status }) => status !== 'cancelled')
      .slice(0, PLAN_STEPS)
      .map(({ content, status }) => ({
        text: oneLine(content, LINE_CHARACTERS),
        status: status === 'completed' ? 'done' : status === 'in_progress' ? 'running' : 'pending',
      }));
  }
}
