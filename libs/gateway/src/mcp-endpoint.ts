import type { IncomingMessage, ServerResponse } from 'node:http';
import type { McpServer } from '@modelcontextprotocol/server';
import getRawBody from 'raw-body';
import { DEEPEST_JSON, parseJson, Refusal } from '#libs/foundation';

const MAX_REQUEST = '1mb';

/** An empty body is `{}`. */
export async function readToolRequest(request: IncomingMessage): Promise<object> {
  const text = await getRawBody(request, { limit: MAX_REQUEST, encoding: true }).catch(() => 'null');
  const body = parseJson(text || '{}');
  if (typeof body === 'object' && body !== null) return body;
  throw new Refusal(
    'invalid',
    'invalid_request',
    `A request for a tool must be JSON, of at most 1 MB and ${DEEPEST_JSON} levels.`,
  );
}

/** Answers one request of MCP. It keeps no session, so a warm agent's client goes on working in the next turn. */
export async function serveMcp(
  request: IncomingMessage,
  response: ServerResponse,
  build: (sdk: { McpServer: typeof McpServer }) => McpServer,
): Promise<void> {
  // A GET asks for a stream of notifications, and there are none.
  if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
  const body = await readToolRequest(request);
  // Loaded when first needed, as only a worker ever does.
  const [sdk, { toNodeHandler }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/node'),
  ]);
  const handler = sdk.createMcpHandler(() => build(sdk));
  await toNodeHandler(handler)(request, response, body).finally(() => handler.close());
}
