import { Readable } from 'node:stream';
import { z } from 'zod';
import { type AgentTool, endToEnd, type Reply } from '#libs/gateway';
import type { Keyring } from '../keyring.js';
import type { ApiCalls } from './api-calls.js';
import { asText, peek } from './peek.js';
import { LONGEST_PATH, METHODS } from './request-rules.js';

const ANSWER_BYTES = 50_000;
const TOLD_HEADERS = ['content-type', 'location', 'link', 'retry-after'];

const Input = z.object({
  integration: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[a-z0-9-]{1,63}$/),
  method: z.enum(METHODS).default('GET'),
  path: z.string().trim().max(LONGEST_PATH).describe("Below the integration's address, with any query: /orders?page=2"),
  headers: z.record(z.string().regex(/^[\w-]{1,100}$/), z.string().regex(/^[\x20-\x7e]{0,4000}$/)).optional(),
  body: z.string().optional().describe('Sent as JSON unless a content-type is given'),
});

async function told({ status, headers, body }: Reply): Promise<string> {
  const lines = TOLD_HEADERS.flatMap((name) => (headers[name] ? [`${name}: ${String(headers[name])}`] : []));
  return [`HTTP ${status}`, ...lines, '', asText(await peek(body, ANSWER_BYTES))].join('\n');
}

/** A model writes spaces and Chinese as they are. */
const encoded = (path: string): string =>
  path
    .toWellFormed()
    .replace(/^(?!\/)/, '/')
    .replace(/[^\x21-\x7e]+/g, encodeURIComponent);

/** For a bot whose tier does not let it run `curl`, or would have someone approve each run. */
export function callApiTool(keyring: Keyring, calls: ApiCalls): AgentTool<typeof Input> {
  return {
    name: 'call_api',
    description: `Sends a request to one of this bot's HTTP integrations. Workmate adds the credentials. The answer is cut at ${ANSWER_BYTES} bytes.`,
    input: Input,
    async run({ integration: slug, method, path, headers = {}, body }, callerLeft) {
      const integration = await keyring.find(slug);
      if (integration.kind !== 'http')
        return keyring.turnDown(
          integration,
          integration.kind === 'mcp'
            ? `"${slug}" is an MCP server. Use its own tools.`
            : `"${slug}" is a database. Use query_database.`,
        );
      const given = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
      const { 'content-length': _, ...own } = endToEnd(Object.fromEntries(given));
      const bytes = body ? Buffer.from(body) : undefined;
      const framing = bytes && { 'content-type': 'application/json', 'content-length': String(bytes.length) };
      const finished = new AbortController();
      const request = {
        method,
        path: encoded(path),
        headers: { 'user-agent': 'Workmate', ...framing, ...own },
        body: bytes && Readable.from([bytes]),
        signal: AbortSignal.any([callerLeft, finished.signal]),
      };
      // The end of an answer that was cut would otherwise hold its connection.
      return calls.call(integration, request, told).finally(() => finished.abort());
    },
  };
}
