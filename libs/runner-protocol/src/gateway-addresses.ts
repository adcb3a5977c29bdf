// What an agent finds at the gateway's port.

export const TOOLS_NAME = 'workmate';
export const TOOLS_PATH = '/mcp';

/** Where a runtime finds an MCP integration. */
export const integrationToolsPath = (slug: string): string => `/integrations/${slug}${TOOLS_PATH}`;

/** What makes programs in a sandbox use the gateway as their proxy. The token stays off command lines, which others can read. */
export function proxyEnvironment(gatewayPort: number, token: string): Record<string, string> {
  const proxy = `http://workmate:${token}@127.0.0.1:${gatewayPort}`;
  // A server that the agent starts is on the sandbox's own loopback, as the gateway is.
  const own = 'localhost,127.0.0.1,::1';
  return {
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: own,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: own,
    NODE_USE_ENV_PROXY: '1',
    // Otherwise `npm test` would raise an approval for the registry.
    NPM_CONFIG_UPDATE_NOTIFIER: 'false',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
  };
}
