import { z } from 'zod';
import { storableJson } from '#libs/foundation';
import { type Destination, INTEGRATIONS_DOMAIN } from '#libs/gateway';
import type { TenantTx } from '#libs/tenancy';

export const IntegrationKind = z.enum(['http', 'mcp', 'database']);
export const Auth = z.enum(['bearer', 'header', 'basic', 'query', 'none']);
export const Policy = z.enum(['allow', 'ask', 'deny']);
export type Policy = z.infer<typeof Policy>;

/** As its server described it when an admin last asked. */
export interface RemoteTool {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  /** The server's own word. */
  isReadOnly: boolean;
  /** Null follows the integration's. */
  policy: Policy | null;
}

/** An outside system that bots may use without holding its secret. */
export interface Integration {
  id: string;
  slug: string;
  kind: z.infer<typeof IntegrationKind>;
  /** For the agent. */
  description: string;
  /** An API's base address, an MCP server's endpoint, or a database's address without the login. */
  url: string;
  auth: z.infer<typeof Auth>;
  /** The header, the query parameter or the user. */
  authName: string | null;
  sealedSecret: Buffer | null;
  /** For an API's requests that may change something, or for each tool that has no policy of its own. */
  policy: Policy;
  tools: RemoteTool[];
}

/** With the slugs of the bots that have it. */
export type GrantedIntegration = Integration & { bots: string[] };

const COLUMNS = `id, slug, kind, description, url, auth, auth_name as "authName", sealed_secret as "sealedSecret", policy, tools`;

/** `condition` is constant SQL over `integration`. */
export function selectIntegrations(tx: TenantTx, condition: string, values: unknown[]): Promise<GrantedIntegration[]> {
  return tx.rows<GrantedIntegration>(
    `select ${COLUMNS}, array(select b.slug from integration_grant g join bot b on b.id = g.bot_id
       where g.integration_id = integration.id order by b.slug) as bots
     from integration where ${condition}`,
    values,
  );
}

/** All of a bot's, or the one with this slug. */
export function integrationsOf(tx: TenantTx, botId: string, slug?: string): Promise<Integration[]> {
  return tx.rows<Integration>(
    `select ${COLUMNS} from integration
     where id in (select integration_id from integration_grant where bot_id = $1) and slug = coalesce($2, slug) order by slug`,
    [botId, slug],
  );
}

export async function storeIntegration(tx: TenantTx, integration: Integration): Promise<void> {
  const { id, slug, kind, description, url, auth, authName, sealedSecret, policy, tools } = integration;
  await tx.rows(
    `insert into integration (id, slug, kind, description, url, auth, auth_name, sealed_secret, policy, tools)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
     on conflict (tenant_id, id) do update
       set description = $4, url = $5, auth = $6, auth_name = $7, sealed_secret = $8, policy = $9, tools = $10`,
    [id, slug, kind, description, url, auth, authName, sealedSecret, policy, storableJson(tools)],
  );
}

/** Where a sandbox finds it. */
export const innerUrlOf = ({ slug }: Pick<Integration, 'slug'>): string => `http://${slug}.${INTEGRATIONS_DOMAIN}`;

export function destinationOf({ url }: Pick<Integration, 'url'>): Destination {
  const { hostname, port, protocol } = new URL(url);
  return { host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}
