import type { CallToolResult, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { RequestInit } from 'undici';
import { type Outbound, Refusal, shorten } from '#libs/foundation';
import { unreachable } from '#libs/gateway';
import { type Credential, withParameter } from '../credential.js';
import { valueWithoutEchoes, withoutEchoes } from '../echoes.js';
import { destinationOf, type Integration, type RemoteTool } from '../integration.js';

const ANSWER_MB = 8;
const CONNECT_MS = 20_000;
const CALL_MS = 600_000;
const GOODBYE_MS = 2000;
const MAX_TOOLS = 500;
const MAX_CATALOGUE_MB = 2;
const TOOL_NAME = /^[\x21-\x7e]{1,128}$/;

type Sdk = typeof import('@modelcontextprotocol/client');

const upstream = (code: string, message: string): Refusal => new Refusal('upstream', code, message);

function limited(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= ANSWER_MB * 2 ** 20) return controller.enqueue(chunk);
      controller.error(upstream('answer_too_large', `An MCP server's answer can be at most ${ANSWER_MB} MB.`));
    },
  });
}

/** A session with an integration's MCP server. Workmate is the client, so nothing from a sandbox is passed on as it came. */
export class RemoteServer {
  private readonly client: Client;
  private readonly transport: StreamableHTTPClientTransport;
  private readonly broken = new AbortController();

  private constructor(
    private readonly sdk: Sdk,
    private readonly integration: Pick<Integration, 'url'>,
    private readonly credential: Credential,
    private readonly outbound: Outbound,
  ) {
    this.client = new sdk.Client({ name: 'workmate', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    this.transport = new sdk.StreamableHTTPClientTransport(new URL(integration.url), {
      fetch: (url, init) => this.fetch(new URL(url), init as RequestInit),
    });
  }

  /** All its methods throw only Refusals. */
  static async connect(
    integration: Pick<Integration, 'url'>,
    credential: Credential,
    outbound: Outbound,
  ): Promise<RemoteServer> {
    const server = new RemoteServer(await import('@modelcontextprotocol/client'), integration, credential, outbound);
    try {
      await server.client.connect(server.transport, { timeout: CONNECT_MS, signal: server.broken.signal });
      return server;
    } catch (error) {
      await server.close();
      throw server.explain(error);
    }
  }

  async tools(): Promise<Omit<RemoteTool, 'policy'>[]> {
    const { tools } = await this.client
      .listTools(undefined, { timeout: CONNECT_MS, signal: this.broken.signal })
      .catch((error: unknown) => Promise.reject(this.explain(error)));
    if (tools.length > MAX_TOOLS || JSON.stringify(tools).length > MAX_CATALOGUE_MB * 2 ** 20)
      throw upstream('too_many_tools', `An MCP server can have at most ${MAX_TOOLS} tools, in ${MAX_CATALOGUE_MB} MB.`);
    const odd = tools.find(({ name }) => !TOOL_NAME.test(name));
    if (odd) throw upstream('not_mcp', "A tool's name must be 1 to 128 ASCII characters with no space.");
    const described = tools.map(({ name, description = '', inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      isReadOnly: annotations?.readOnlyHint === true,
    }));
    const byName = new Map(described.map((tool) => [tool.name, tool]));
    return valueWithoutEchoes([...byName.values()], this.credential.spellings);
  }

  async call(
    { name, inputSchema }: RemoteTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const options = {
      timeout: CALL_MS,
      signal: AbortSignal.any([signal, this.broken.signal]),
      toolDefinition: { name, inputSchema },
    };
    const { content, structuredContent, isError } = await this.client
      .callTool({ name, arguments: input }, options)
      .catch((error: unknown) => Promise.reject(this.explain(error)));
    return valueWithoutEchoes({ content, structuredContent, isError }, this.credential.spellings);
  }

  /** Never fails. */
  async close(): Promise<void> {
    const hurry = setTimeout(() => void this.client.close(), GOODBYE_MS);
    await this.transport.terminateSession().catch(() => undefined);
    clearTimeout(hurry);
    await this.client.close().catch(() => undefined);
  }

  /** The SDK follows redirects within the origin through here too. */
  private async fetch(url: URL, init: RequestInit): Promise<Response> {
    const { origin } = new URL(this.integration.url);
    if (url.origin !== origin) throw upstream('integration_redirects', 'The server redirects to another origin.');
    const headers = { ...Object.fromEntries(new Headers(init.headers as Headers)), ...this.credential.headers };
    const path = withParameter(url.pathname + url.search, this.credential);
    const answer = await this.outbound.fetch(origin + path, { ...init, headers });
    const limit = limited();
    // The SDK would go on waiting for an answer whose stream has broken.
    void (answer.body as ReadableStream<Uint8Array> | null)?.pipeTo(limit.writable).catch((error: unknown) => {
      if (error instanceof Refusal) this.broken.abort(error);
    });
    return new Response(answer.body && limit.readable, { status: answer.status, headers: [...answer.headers] });
  }

  private explain(error: unknown): Refusal {
    const { SdkHttpError, UnauthorizedError, ProtocolError, SdkError, SdkErrorCode } = this.sdk;
    if (this.broken.signal.reason instanceof Refusal) return this.broken.signal.reason;
    const status = error instanceof SdkHttpError ? error.status : undefined;
    if (error instanceof UnauthorizedError || status === 401 || status === 403)
      return upstream('secret_refused', 'The server refused the credentials. An admin has to check them.');
    if (status && status >= 300 && status < 400)
      return upstream('integration_redirects', 'The server redirects elsewhere. Give the address that it leads to.');
    if (error instanceof ProtocolError)
      return upstream(
        'mcp_error',
        `The server said: ${shorten(withoutEchoes(error.message, this.credential.spellings), 1000)}`,
      );
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
      return upstream('host_unreachable', 'The server did not answer in time.');
    const cause = error instanceof SdkError ? (error.cause ?? error) : error;
    if (cause instanceof TypeError || cause instanceof Refusal)
      return unreachable(destinationOf(this.integration), cause);
    return upstream(
      'not_mcp',
      `The server did not answer as MCP over Streamable HTTP does${status ? ` (HTTP ${status})` : ''}.`,
    );
  }
}
