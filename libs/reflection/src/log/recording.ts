import { z } from 'zod';
import { type EventType, type LoggedEvent, readWholeLog } from '#libs/audit';
import { Refusal } from '#libs/foundation';
import { ListedTool, TOOLS_NAME } from '#libs/gateway';
import { WireApiName } from '#libs/models';
import type { TenantTx } from '#libs/tenancy';
import type { Turn } from '#libs/turns';

const READ: EventType[] = [
  'turn_started',
  'desk_ready',
  'agent_started',
  'prompt',
  'agent_update',
  'permission',
  'tool_call',
  'model_response',
  'answered',
  'files_seen',
  'turn_ended',
];
const WITHOUT_PAYLOAD: EventType[] = ['turn_started', 'files_seen', 'turn_ended'];

export const DeskFacts = z.object({
  revision: z.int(),
  baseCommit: z.string(),
  startCommit: z.string(),
  takenUp: z.string().nullable(),
  memorySnapshot: z.string(),
  prompts: z.string(),
  runtime: z.string(),
});
const DeskContents = z.object({
  model: z.object({
    id: z.string(),
    api: WireApiName,
    contextTokens: z.number(),
    maxOutputTokens: z.number(),
    images: z.boolean().optional(),
  }),
  attachments: z.array(z.object({ id: z.uuid(), path: z.string(), size: z.int(), imageType: z.string().nullable() })),
});
const Offer = z.object({
  tools: z.array(ListedTool),
  servers: z.array(z.object({ slug: z.string(), tools: z.array(ListedTool) })),
});
const ToolUse = z.object({ input: z.unknown(), answer: z.unknown() });

/** An agent's start, and the tools that it was offered. */
export interface AgentStart extends z.infer<typeof Offer> {
  version: string | null;
}

export interface ToolAnswer extends z.infer<typeof ToolUse> {
  server: string;
  tool: string;
  isError: boolean;
}

/** One prompt, with all that followed from it. */
export interface Exchange {
  sessionId: string;
  text: string;
  imageIds: string[];
  /** Unless its agent was warm. */
  start: AgentStart | undefined;
  /** The model's, less those that failed. */
  responses: string[];
  updates: unknown[];
  permissions: { toolCall: unknown; allowed: boolean }[];
  toolAnswers: ToolAnswer[];
  /** Undefined where it was stopped, or failed. */
  answer?: string;
  /** How long it went on after the model's last response. */
  lingerMs: number;
}

/** What the log holds of a turn, up to where its files were taken. */
export interface Recording extends z.infer<typeof DeskFacts>, z.infer<typeof DeskContents> {
  turn: Turn;
  exchanges: Exchange[];
  /** Null where no file had changed, and undefined where they were never seen. */
  tree: string | null | undefined;
  /** A secret in what the agent was given has been masked. */
  isMasked: boolean;
}

export const LOG_ERASED = new Refusal(
  'conflict',
  'log_erased',
  "The log of this turn, or of one before it in its session, has been erased, by the company's retention rule or on request. It cannot be replayed.",
);

export async function readRecording(tx: TenantTx, turn: Turn): Promise<Recording> {
  if (!turn.outcome) throw new Refusal('conflict', 'turn_open', 'A turn can be replayed once it has ended.');
  const logged = await Array.fromAsync(
    readWholeLog(tx, { conversationId: turn.conversationId, turnId: turn.id }, READ),
  );
  return recordingOf(turn, logged);
}

export function recordingOf(turn: Turn, logged: LoggedEvent[]): Recording {
  const events = ownPart(logged);
  if (!events.some(({ type }) => type === 'prompt'))
    throw new Refusal('conflict', 'nothing_to_replay', 'The turn ended before its agent was asked anything.');
  const ready = events.findLast(({ type }) => type === 'desk_ready');
  if (!ready)
    throw new Refusal('conflict', 'log_too_old', 'The turn was logged by a version of Workmate that could not replay.');
  if (events.some(({ type, payload }) => payload === undefined && !WITHOUT_PAYLOAD.includes(type))) throw LOG_ERASED;

  const seen = events.find(({ type }) => type === 'files_seen');
  return {
    turn,
    ...DeskFacts.parse(ready.data),
    ...DeskContents.parse(ready.payload),
    // One that broke off before the model had answered has left nothing behind.
    exchanges: exchangesOf(events).filter(
      ({ responses, answer }, place, all) => responses.length > 0 || answer !== undefined || place === all.length - 1,
    ),
    tree: seen && z.string().nullable().parse(seen.data.tree),
    isMasked: events.some(({ type, data }) => data.masked && (type === 'prompt' || type === 'model_response')),
  };
}

/** An attempt that began anew makes those before it void. After the files were taken, only a conflict is merged. */
function ownPart(logged: LoggedEvent[]): LoggedEvent[] {
  const begin = logged.findLastIndex(({ type, data }) => type === 'turn_started' && data.approach === 'start');
  const events = logged.slice(Math.max(0, begin));
  const end = events.findIndex(({ type }) => type === 'files_seen' || type === 'turn_ended');
  return events
    .slice(0, end < 0 ? undefined : end + 1)
    .filter(({ type, data }) => type !== 'model_response' || (data.purpose === 'turn' && data.failure === null));
}

function exchangesOf(events: LoggedEvent[]): Exchange[] {
  const exchanges: Exchange[] = [];
  let [start, heardAt, current]: [AgentStart | undefined, number, Exchange | undefined] = [undefined, 0, undefined];
  for (const { type, data, payload, at } of events) {
    if (type === 'agent_started')
      start = { ...Offer.parse(payload), version: z.string().nullable().parse(data.version) };
    if (type === 'prompt') {
      const { sessionId, imageIds } = z.object({ sessionId: z.uuid(), imageIds: z.string() }).parse(data);
      const heard = { responses: [], updates: [], permissions: [], toolAnswers: [], lingerMs: 0 };
      current = {
        sessionId,
        text: z.string().parse(payload),
        imageIds: imageIds.split(' ').filter(Boolean),
        start,
        ...heard,
      };
      exchanges.push(current);
      start = undefined;
    }
    if (!current) continue;
    if (type === 'prompt' || type === 'model_response') heardAt = at.getTime();
    // The wait for another worker, or for a summary, is not the agent's.
    if (type === 'turn_started' || type === 'agent_started') current = undefined;
    else addTo(current, { type, data, payload }, at.getTime() - heardAt);
  }
  return exchanges;
}

function addTo(
  exchange: Exchange,
  { type, data, payload }: Pick<LoggedEvent, 'type' | 'data' | 'payload'>,
  sinceMs: number,
): void {
  exchange.lingerMs = sinceMs;
  if (type === 'model_response') exchange.responses.push(z.string().parse(payload));
  else if (type === 'agent_update') exchange.updates.push(payload);
  else if (type === 'answered') exchange.answer = z.string().parse(payload);
  else if (type === 'permission') exchange.permissions.push({ toolCall: payload, allowed: data.allowed === true });
  else if (type === 'tool_call') {
    const { tool, integration } = z
      .object({ tool: z.string(), integration: z.string().default(TOOLS_NAME) })
      .parse(data);
    const use = ToolUse.safeParse(payload).data;
    if (use) exchange.toolAnswers.push({ ...use, server: integration, tool, isError: data.isError === true });
  }
}
