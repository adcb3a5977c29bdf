import type { IncomingMessage, ServerResponse } from 'node:http';
import { Logger } from '@nestjs/common';
import getRawBody from 'raw-body';
import type { z } from 'zod';
import type { LogWriter } from '#libs/audit';
import { parseJson, Refusal } from '#libs/foundation';
import type { ProxyWatcher } from './model-proxy.js';

export const TOOLS_NAME = 'workmate';
export const TOOLS_PATH = '/mcp';

const MAX_REQUEST = '1mb';

/** Something that Workmate does for an agent, outside its sandbox. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Resolves with what the agent is told. A Refusal is told too, as the tool's error. */
  run(input: z.output<Input>): Promise<string>;
}

const logger = new Logger('Gateway');

/** The MCP server of one turn. It keeps no session, so a warm agent's client goes on working with the next turn's. */
export class ToolServer {
  constructor(
    private readonly tools: AgentTool[],
    private readonly log: LogWriter,
    private readonly watcher: Pick<ProxyWatcher, 'beforeToolCall'>,
  ) {}

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // A GET asks for a stream of notifications, and there are none.
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
    const text = await getRawBody(request, { limit: MAX_REQUEST, encoding: true }).catch(() => '');
    const body = parseJson(text);
    if (!body) throw new Refusal('invalid', 'invalid_request', 'A request for a tool must be JSON, of at most 1 MB.');

    // Loaded when first needed, as only a worker ever does.
    const [{ createMcpHandler, McpServer }, { toNodeHandler }] = await Promise.all([
      import('@modelcontextprotocol/server'),
      import('@modelcontextprotocol/node'),
    ]);
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: TOOLS_NAME, version: '1' });
      for (const tool of this.tools) {
        server.registerTool(tool.name, { description: tool.description, inputSchema: tool.input }, async (input) => {
          const { answer, isError } = await this.call(tool, input);
          return { content: [{ type: 'text', text: answer }], isError };
        });
      }
      return server;
    });
    await toNodeHandler(handler)(request, response, body).finally(() => handler.close());
  }

  private async call(tool: AgentTool, input: Record<string, unknown>): Promise<{ answer: string; isError: boolean }> {
    const result = await this.watcher
      .beforeToolCall()
      .then(() => tool.run(input))
      .then(
        (answer) => ({ answer, isError: false }),
        (err: unknown) => {
          if (!(err instanceof Refusal)) logger.warn({ err, tool: tool.name }, 'a tool failed');
          return { answer: err instanceof Refusal ? err.message : 'The tool failed inside Workmate.', isError: true };
        },
      );
    this.log.add({
      type: 'tool_call',
      data: { tool: tool.name, isError: result.isError },
      payload: { input, answer: result.answer },
    });
    return result;
  }
}
