import type { IncomingMessage, ServerResponse } from 'node:http';
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Tier } from '#libs/agents';
import type { LogWriter } from '#libs/audit';
import { type Outbound, Refusal, sha256, shorten } from '#libs/foundation';
import { readToolRequest, serveMcp, TOOLS_PATH, whileAwaited } from '#libs/gateway';
import type { Credential } from '../credential.js';
import type { Integration } from '../integration.js';
import type { Keyring } from '../keyring.js';
import { judgeTool } from '../policy.js';
import { offeredName, offeredTools } from './offer.js';
import { RemoteServer } from './remote-server.js';

type Input = Record<string, unknown>;

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** One turn's calls to MCP integrations. Tools are all that is passed on: no resource, prompt or request for sampling. */
export class ToolCalls {
  /** A server may keep state in a session, so one lasts for the turn. */
  private readonly sessions = new Map<string, Promise<RemoteServer>>();

  constructor(
    private readonly keyring: Keyring,
    private readonly tier: Tier,
    private readonly outbound: Outbound,
    private readonly log: LogWriter,
  ) {}

  /** MCP for runtimes, and plain JSON for scripts. */
  async serve(
    integration: Integration,
    url: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const path = url.replace(/\/?(\?.*)?$/, '');
    const signal = whileAwaited(response);
    if (path === TOOLS_PATH)
      return serveMcp(request, response, ({ McpServer }) => {
        const mcp = new McpServer({ name: integration.slug, version: '1' });
        mcp.server.registerCapabilities({ tools: {} });
        mcp.server.setRequestHandler('tools/list', () => ({ tools: offeredTools(this.tier, integration) }));
        mcp.server.setRequestHandler('tools/call', ({ params }, context) =>
          this.call(
            integration,
            params.name,
            params.arguments ?? {},
            AbortSignal.any([signal, context.mcpReq.signal]),
          ).catch((error: unknown) => {
            const text = error instanceof Refusal ? error.message : 'The tool failed inside Workmate.';
            return { content: [{ type: 'text' as const, text }], isError: true };
          }),
        );
        return mcp;
      });

    const sendJson = (status: number, value: unknown): void =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(Buffer.from(`${JSON.stringify(value)}\n`));
    if (request.method === 'GET' && path === '/tools')
      return sendJson(200, { tools: offeredTools(this.tier, integration) });
    const [, name] = /^\/tools\/(.+)$/.exec(path) ?? [];
    if (request.method !== 'POST' || !name)
      return this.keyring.turnDown(
        integration,
        `An MCP integration has GET /tools, POST /tools/NAME and ${TOOLS_PATH}.`,
      );
    const input = await readToolRequest(request);
    if (Array.isArray(input)) return this.keyring.turnDown(integration, "A tool's arguments are a JSON object.");
    const result = await this.call(integration, name, input as Input, signal);
    sendJson(result.isError ? 422 : 200, result);
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions.keys()].map((key) => this.drop(key)));
  }

  private async call(
    integration: Integration,
    name: string,
    input: Input,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const { slug, tools } = integration;
    const tool =
      tools.find((each) => each.name === name) ?? tools.find((each) => offeredName(slug, each.name) === name);
    if (!tool) return this.keyring.turnDown(integration, `"${slug}" has no tool "${shorten(name, 128)}".`);
    const call = {
      name: tool.name,
      verdict: judgeTool(this.tier, integration, tool),
      detail: () => `${tool.name} ${JSON.stringify(input, null, 2)}`,
      signal,
    };
    const note = (answer: unknown, isError: boolean): void =>
      this.log.add({
        type: 'tool_call',
        data: { tool: tool.name, integration: slug, isError },
        payload: { input, answer },
      });
    try {
      const result = await this.keyring.use(integration, call, async (credential, meter) => {
        meter.sent = sizeOf(input);
        const answer = await this.inSession(integration, credential, (server) => server.call(tool, input, signal));
        meter.received = sizeOf(answer);
        return answer;
      });
      note(result.content, result.isError ?? false);
      return result;
    } catch (error) {
      if (error instanceof Refusal) note(error.message, true);
      throw error;
    }
  }

  /** A call is never repeated, since it may have been carried out. After a failure the next one gets a new session. */
  private async inSession<Result>(
    integration: Integration,
    credential: Credential,
    work: (server: RemoteServer) => Promise<Result>,
  ): Promise<Result> {
    const key = sha256(JSON.stringify([integration.id, integration.url, credential]));
    const session = this.sessions.get(key) ?? RemoteServer.connect(integration, credential, this.outbound);
    this.sessions.set(key, session);
    try {
      return await work(await session);
    } catch (error) {
      const isSound =
        error instanceof Refusal && error.code === 'mcp_error' && (await session.then(Boolean, () => false));
      if (!isSound && this.sessions.get(key) === session) await this.drop(key);
      throw error;
    }
  }

  private async drop(key: string): Promise<void> {
    const session = this.sessions.get(key);
    this.sessions.delete(key);
    await session?.then(
      (server) => server.close(),
      () => undefined,
    );
  }
}
