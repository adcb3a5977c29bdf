import { execFileSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Handler } from './site.js';

/** Git's own smart HTTP, with the repository `/tea.git`, which takes pushes. */
export function gitServer(parent: string): Handler {
  const root = mkdtempSync(join(parent, 'git-'));
  const setUp = `git init -qb main work && cd work && echo oolong >tea.txt && git add . &&
    git -c user.name=a -c user.email=a@firm.example commit -qm Tea && git clone -q --bare . ../tea.git`;
  execFileSync('sh', ['-c', setUp], { cwd: root });
  return ({ method, url, headers, body }, response) => {
    const [path, query = ''] = url.split('?');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: String(headers['git-protocol'] ?? ''),
      REMOTE_USER: 'bot',
      REQUEST_METHOD: method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    };
    const output = execFileSync('git', ['http-backend'], { env, input: body });
    const end = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, end).toString().split('\r\n');
    const { Status = '200', ...head } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(Status), head).end(output.subarray(end + 4));
  };
}

/** A registry with the one package `kettle`. */
export function npmRegistry(parent: string, scheme: 'http' | 'https'): Handler {
  const root = mkdtempSync(join(parent, 'npm-'));
  const manifest = { name: 'kettle', version: '1.0.0' };
  mkdirSync(join(root, 'package'));
  writeFileSync(join(root, 'package/package.json'), JSON.stringify(manifest));
  writeFileSync(join(root, 'package/index.js'), 'module.exports = "boiling";');
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: root });
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
  return ({ url, headers }, response) => {
    if (url === '/kettle.tgz') return response.end(tarball);
    if (url !== '/kettle') return response.writeHead(404).end('{}');
    const version = { ...manifest, dist: { tarball: `${scheme}://${headers.host}/kettle.tgz`, integrity } };
    const packument = { name: 'kettle', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(packument));
  };
}

/** An issue tracker's MCP server, made with the SDK. With `hasSessions` it speaks the protocol of 2025. */
export class Tracker {
  /** Each call that a tool has really run. */
  readonly calls: string[] = [];
  readonly moreTools: Record<string, () => string> = {};
  readonly sessions = new Map<string, NodeStreamableHTTPServerTransport>();

  constructor(
    public secret: string,
    private readonly hasSessions = false,
  ) {}

  handle: Handler = async ({ url, headers, body }, response, request) => {
    if (headers.authorization !== `Bearer ${this.secret}`) return response.writeHead(401).end();
    if (url !== '/mcp') return response.writeHead(404).end();
    const message = body.length > 0 ? JSON.parse(body.toString()) : undefined;
    if (!this.hasSessions) return toNodeHandler(createMcpHandler(() => this.server()))(request, response, message);
    const id = headers['mcp-session-id'];
    const transport = id ? this.sessions.get(String(id)) : await this.newSession();
    return transport ? transport.handleRequest(request, response, message) : response.writeHead(404).end();
  };

  private async newSession() {
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.sessions.set(id, transport),
      onsessionclosed: (id) => void this.sessions.delete(id),
    });
    await this.server().connect(transport);
    return transport;
  }

  private server() {
    const server = new McpServer({ name: 'tracker', version: '1' });
    const inputSchema = z.object({ title: z.string().optional() });
    const tools = {
      find_issues: () => 'Two are open.',
      create_issue: (title?: string) => `Created "${title}".`,
      delete_project: () => 'Deleted.',
      ...this.moreTools,
    };
    for (const [name, run] of Object.entries(tools)) {
      const annotations = { readOnlyHint: name === 'find_issues' };
      server.registerTool(name, { description: `The tool ${name}.`, inputSchema, annotations }, ({ title }) => {
        this.calls.push(name);
        return { content: [{ type: 'text', text: run(title) }] };
      });
    }
    return server;
  }
}
