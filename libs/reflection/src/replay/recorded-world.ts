import type { IncomingMessage, ServerResponse } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { actOf } from '#libs/agents';
import { Refusal, shorten } from '#libs/foundation';
import { type Destination, type ListedTool, type Outside, serveMcp, TOOLS_NAME, TOOLS_PATH } from '#libs/gateway';
import type { AgentStart, Exchange } from '../log/recording.js';

const MOST_REFUSALS = 50;
const REFUSED = 'This is a replay, and its record has no answer to this.';

const ToolCall = z.custom<ToolCallUpdate>((value) => z.object({ toolCallId: z.string() }).safeParse(value).success);
const Properties = z.record(z.string(), z.object({ default: z.unknown().optional() })).catch({});
const Content = z.array(z.object({ type: z.literal('text'), text: z.string() }));

/** The log has an input as its tool read it. */
function asRead(tool: ListedTool | undefined, input: unknown): Record<string, unknown> {
  const defaults = Object.entries(Properties.parse(tool?.inputSchema.properties)).map(
    ([name, each]) => [name, each.default] as const,
  );
  const given = Object.entries(z.record(z.string(), z.unknown()).catch({}).parse(input));
  const fields = [...defaults, ...given].filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields.map(([name, value]) => [name, typeof value === 'string' ? value.trim() : value]));
}

/** All that a replayed agent finds beyond its sandbox and its model. It holds nothing but the record, so it can cause nothing. */
export class RecordedWorld {
  readonly refusals: string[] = [];
  readonly tools = {
    serve: (path: string, request: IncomingMessage, response: ServerResponse): Promise<void> =>
      path === TOOLS_PATH
        ? this.serve(TOOLS_NAME, request, response)
        : Promise.reject(this.refuse(`A script's request to Workmate: ${request.method} ${path}`)),
  };
  readonly outside: Outside = {
    proxy: {
      tunnel: (destination) => this.refuseHost(destination),
      forward: (destination) => this.refuseHost(destination),
      close: () => Promise.resolve(),
    },
    integrations: {
      serve: (slug, path, request, response) =>
        path === TOOLS_PATH && this.offer.servers.some((server) => server.slug === slug)
          ? this.serve(slug, request, response)
          : Promise.reject(this.refuse(`A request to the integration "${slug}": ${request.method} ${path}`)),
      close: () => Promise.resolve(),
    },
  };
  private readonly toolAnswers: Exchange['toolAnswers'];
  private readonly permissions: Exchange['permissions'];

  constructor(
    private readonly offer: AgentStart,
    exchanges: Exchange[],
  ) {
    this.toolAnswers = exchanges.flatMap(({ toolAnswers }) => toolAnswers);
    this.permissions = exchanges.flatMap(({ permissions }) => permissions);
  }

  /** What was decided about the same act, each decision once. */
  leaveFor(toolCall: ToolCallUpdate, checkout: string): boolean | undefined {
    const { kind, detail } = actOf(toolCall, checkout);
    const isSame = (logged: unknown): boolean => {
      const recorded = ToolCall.safeParse(logged).data;
      const act = recorded && actOf(recorded, checkout);
      // The log cuts a long act short, but a recorded model gives its call the same id again.
      return (
        act?.kind === kind &&
        (act.detail === detail || (detail.length > 30_000 && recorded?.toolCallId === toolCall.toolCallId))
      );
    };
    const place = this.permissions.findIndex((each) => isSame(each.toolCall));
    return place < 0 ? undefined : this.permissions.splice(place, 1)[0]?.allowed;
  }

  refuse(what: string): Refusal {
    if (this.refusals.length < MOST_REFUSALS) this.refusals.push(shorten(what, 500));
    return new Refusal('forbidden', 'not_recorded', REFUSED);
  }

  private refuseHost({ host, port }: Destination): Promise<never> {
    return Promise.reject(this.refuse(`A connection to ${host}:${port}`));
  }

  private serve(server: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const tools =
      server === TOOLS_NAME ? this.offer.tools : (this.offer.servers.find(({ slug }) => slug === server)?.tools ?? []);
    return serveMcp(request, response, ({ McpServer }) => {
      const mcp = new McpServer({ name: server, version: '1' });
      mcp.server.registerCapabilities({ tools: {} });
      mcp.server.setRequestHandler('tools/list', () => ({ tools }));
      mcp.server.setRequestHandler('tools/call', ({ params }) =>
        this.answer(
          server,
          tools.find(({ name }) => name === params.name),
          params,
        ),
      );
      return mcp;
    });
  }

  private answer(
    server: string,
    tool: ListedTool | undefined,
    { name, arguments: input }: { name: string; arguments?: unknown },
  ): { content: z.infer<typeof Content>; isError: boolean } {
    const place = this.toolAnswers.findIndex(
      (each) =>
        each.server === server &&
        each.tool === name &&
        isDeepStrictEqual(asRead(tool, each.input), asRead(tool, input)),
    );
    const { answer, isError } = (place < 0 ? undefined : this.toolAnswers.splice(place, 1)[0]) ?? {
      answer: this.refuse(`The tool ${name} of ${server}, with ${JSON.stringify(input ?? {})}`).message,
      isError: true,
    };
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    return { content: Content.safeParse(answer).data ?? [{ type: 'text', text }], isError };
  }
}
