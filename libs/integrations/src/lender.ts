import { Injectable } from '@nestjs/common';
import type { LogWriter } from '#libs/audit';
import { Outbound } from '#libs/foundation';
import type { AgentTool, Outside } from '#libs/gateway';
import { TenantDb, TenantSecrets } from '#libs/tenancy';
import { briefing } from './briefing.js';
import { queryTool } from './databases/query-tool.js';
import { ApiCalls } from './http/api-calls.js';
import { callApiTool } from './http/call-api.js';
import type { Integration } from './integration.js';
import { type Borrower, Keyring } from './keyring.js';
import { offeredTools } from './mcp/offer.js';
import { ToolCalls } from './mcp/tool-calls.js';

/** A bot's integrations, for the length of one turn. */
export interface Loan {
  door: Outside['integrations'];
  /** For Workmate's own MCP server. */
  tools: AgentTool[];
  /** The MCP servers that the runtime is to be given, and the tools that it will find there. */
  servers: { slug: string; tools: object[] }[];
  briefing: string[];
}

@Injectable()
export class Lender {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly outbound: Outbound,
  ) {}

  /** `granted` decides only what the agent is told. Each call is checked against the grants as they are then. */
  lend(borrower: Borrower, granted: Integration[], log: LogWriter): Loan {
    const { tier } = borrower.bot.settings;
    const keyring = new Keyring(this.db, this.secrets, borrower);
    const has = (wanted: Integration['kind']): boolean => granted.some(({ kind }) => kind === wanted);
    const calls = {
      http: new ApiCalls(keyring, tier, this.outbound, log),
      mcp: new ToolCalls(keyring, tier, this.outbound, log),
    };
    return {
      door: {
        async serve(slug, path, request, response) {
          const integration = await keyring.find(slug);
          if (integration.kind === 'database')
            return keyring.turnDown(integration, `"${slug}" is a database. Use the tool query_database.`);
          await calls[integration.kind].serve(integration, path, request, response);
        },
        async close() {
          await Promise.all([calls.http.close(), calls.mcp.close()]);
        },
      },
      tools: [
        ...(has('http') ? [callApiTool(keyring, calls.http)] : []),
        ...(has('database') ? [queryTool(keyring, tier, this.outbound, borrower.handOver)] : []),
      ],
      servers: granted
        .map((each) => ({ slug: each.slug, tools: offeredTools(tier, each) }))
        .filter(({ tools }) => tools.length > 0),
      briefing: briefing(tier, granted),
    };
  }
}
