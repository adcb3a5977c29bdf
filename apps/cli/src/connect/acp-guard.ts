import { z } from 'zod';
import type { SessionPlace } from '#libs/runtimes';

const Id = z.union([z.string(), z.number()]);
const Message = z.looseObject({
  id: Id.optional(),
  method: z.string().optional(),
  params: z.looseObject({}).optional(),
});
type Message = z.infer<typeof Message>;

const Prompt = z.array(
  z.union([
    // An agent takes a prompt that begins with "/" or "!" as a command to itself, such as to allow everything.
    z.object({ type: z.literal('text'), text: z.string().refine((text) => !/^\s*[/!]/.test(text)) }),
    z.object({ type: z.literal('image'), mimeType: z.string(), data: z.string() }),
  ]),
);
const Leave = z.object({
  toolCall: z.object({ kind: z.string().nullish() }),
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});
const Selected = z.object({ result: z.object({ outcome: z.object({ optionId: z.string() }) }) });

const READING = ['read', 'search', 'think'];

function read(line: string): Message | undefined {
  try {
    return Message.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** What goes on to the agent, and what goes to the server. */
export interface Passed {
  toAgent?: string;
  toServer?: string;
}

/** Stands between a server and one agent's process, and holds the server to what the machine's owner has chosen. */
export class AcpGuard {
  private awaitsMode = false;
  /** The answers that each open request for leave can get. None lasts beyond one act. */
  private readonly offered = new Map<string | number, string[]>();

  constructor(
    private readonly place: SessionPlace,
    private readonly isReadOnly: boolean,
    private readonly kindOf: (toolCall: object) => string | null | undefined,
  ) {}

  fromServer(line: string): Passed {
    const message = read(line);
    if (!message) return {};
    const { id, method } = message;
    if (method === undefined) return { toAgent: JSON.stringify(this.answer(message)) };
    const params = this.paramsFor(method, message.params ?? {});
    if (params) return { toAgent: JSON.stringify({ jsonrpc: '2.0', id, method, params }) };
    const error = { code: -32_601, message: "The machine's owner has not allowed this." };
    return id === undefined ? {} : { toServer: JSON.stringify({ jsonrpc: '2.0', id, error }) };
  }

  fromAgent(line: string): string {
    const { id, method, params } = (line.includes('request_permission') && read(line)) || {};
    if (id !== undefined && method === 'session/request_permission') {
      const { options = [] } = Leave.safeParse(params).data ?? {};
      const mayAllow = !this.isReadOnly || READING.includes(this.kindOf(params?.toolCall ?? {}) ?? '');
      const open = options.filter(({ kind }) => kind === 'reject_once' || (kind === 'allow_once' && mayAllow));
      this.offered.set(
        id,
        open.map(({ optionId }) => optionId),
      );
    }
    return line;
  }

  private answer(message: Message): Message {
    const offered = message.id === undefined ? undefined : this.offered.get(message.id);
    const optionId = Selected.safeParse(message).data?.result.outcome.optionId;
    if (!offered && optionId === undefined) return message;
    this.offered.delete(message.id ?? '');
    const outcome =
      optionId !== undefined && offered?.includes(optionId)
        ? { outcome: 'selected', optionId }
        : { outcome: 'cancelled' };
    return { jsonrpc: '2.0', id: message.id, result: { outcome } };
  }

  /** Made anew from what is known here. Nothing where the server may not ask it. */
  private paramsFor(method: string, given: Record<string, unknown>): object | undefined {
    const { cwd, mcpServers, meta, resumeMeta, mode, modelOption } = this.place;
    const { sessionId } = given;
    switch (method) {
      case 'initialize':
        return { protocolVersion: given.protocolVersion, clientCapabilities: { elicitation: { form: {} } } };
      case 'session/new':
      case 'session/load':
      case 'session/resume': {
        this.awaitsMode = mode !== undefined;
        const takesServers = Array.isArray(given.mcpServers) && given.mcpServers.length > 0;
        const ownMeta = (typeof sessionId === 'string' && resumeMeta?.(sessionId)) || meta;
        return { sessionId, cwd, mcpServers: takesServers ? mcpServers : [], _meta: ownMeta };
      }
      case 'session/set_mode':
        this.awaitsMode = false;
        return mode ? { sessionId, modeId: mode } : undefined;
      case 'session/set_config_option':
        return modelOption ? { sessionId, configId: 'model', value: modelOption } : undefined;
      case 'session/prompt': {
        const prompt = Prompt.safeParse(given.prompt).data;
        return prompt && !this.awaitsMode ? { sessionId, prompt } : undefined;
      }
      case 'session/cancel':
        return { sessionId };
      case '_workmate/ping':
        return {};
      default:
        return undefined;
    }
  }
}
