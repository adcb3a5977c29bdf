import type { IncomingMessage, ServerResponse } from 'node:http';
import { Logger } from '@nestjs/common';
import { z } from 'zod';
import type { LogWriter } from '#libs/audit';
import { addContent, errorTypeOf, markFailed, Refusal, startSpan, underSpan } from '#libs/foundation';
import { TOOLS_NAME, TOOLS_PATH } from '#libs/runner-protocol';
import { whileAwaited } from './egress/relay.js';
import { readToolRequest, serveMcp } from './mcp-endpoint.js';
import type { ProxyWatcher } from './model-proxy.js';

/** Something that Workmate does for an agent, outside its sandbox. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Resolves with what the agent is told. A Refusal is told too, as the tool's error. */
  run(input: z.output<Input>, callerLeft: AbortSignal): Promise<string>;
}

/** A tool as MCP lists it. */
export const ListedTool = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: z.looseObject({ type: z.literal('object') }),
});
export type ListedTool = z.infer<typeof ListedTool>;

export function listed({ name, description, input }: AgentTool): ListedTool {
  return { name, description, inputSchema: { ...z.toJSONSchema(input, { io: 'input' }), type: 'object' } };
}

const logger = new Logger('Gateway');

/** Workmate's own MCP server, for one turn. */
export class ToolServer {
  constructor(
    private readonly tools: AgentTool[],
    private readonly log: LogWriter,
    private readonly watcher: Pick<ProxyWatcher, 'beforeToolCall'>,
  ) {}

  /** MCP for runtimes, and plain JSON for scripts. */
  async serve(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const callerLeft = whileAwaited(response);
    if (path !== TOOLS_PATH) {
      const [status, value] = await this.answerScript(path, request, callerLeft);
      response.writeHead(status, { 'content-type': 'application/json' });
      return void response.end(Buffer.from(`${JSON.stringify(value)}\n`));
    }
    await serveMcp(request, response, ({ McpServer }) => {
      const server = new McpServer({ name: TOOLS_NAME, version: '1' });
      for (const tool of this.tools) {
        server.registerTool(tool.name, { description: tool.description, inputSchema: tool.input }, async (input) => {
          const { answer, isError } = await this.call(tool, input, callerLeft);
          return { content: [{ type: 'text', text: answer }], isError };
        });
      }
      return server;
    });
  }

  private async answerScript(
    path: string,
    request: IncomingMessage,
    callerLeft: AbortSignal,
  ): Promise<[number, object]> {
    if (request.method === 'GET' && path === '/tools') return [200, { tools: this.tools.map(listed) }];
    const tool = request.method === 'POST' && this.tools.find(({ name }) => path === `/tools/${name}`);
    if (!tool)
      throw new Refusal('not_found', 'not_found', 'GET /tools lists the tools, and POST /tools/NAME calls one.');
    const input = tool.input.safeParse(await readToolRequest(request));
    if (!input.success) throw new Refusal('invalid', 'invalid_input', z.prettifyError(input.error));
    const { answer, isError } = await this.call(tool, input.data, callerLeft);
    return [isError ? 422 : 200, { content: [{ type: 'text', text: answer }], isError }];
  }

  private async call(
    tool: AgentTool,
    input: Record<string, unknown>,
    callerLeft: AbortSignal,
  ): Promise<{ answer: string; isError: boolean }> {
    const span = startSpan(`execute_tool ${tool.name}`, {
      attributes: {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': tool.name,
        'gen_ai.tool.type': 'extension',
      },
    });
    const result = await this.watcher
      .beforeToolCall()
      .then(() => underSpan(span, () => tool.run(input, callerLeft)))
      .then(
        (answer) => ({ answer, isError: false }),
        (err: unknown) => {
          markFailed(span, errorTypeOf(err));
          if (!(err instanceof Refusal)) logger.warn({ err, tool: tool.name }, 'a tool failed');
          return { answer: err instanceof Refusal ? err.message : 'The tool failed inside Workmate.', isError: true };
        },
      );
    addContent(span, 'gen_ai.tool.call.arguments', this.log.mask, input);
    addContent(span, 'gen_ai.tool.call.result', this.log.mask, result.answer);
    span.end();
    this.log.add({
      type: 'tool_call',
      data: { tool: tool.name, isError: result.isError },
      payload: { input, answer: result.answer },
    });
    return result;
  }
}
