import type { LaunchContext, Runtime, SessionPlace } from '#libs/agents';
import { integrationToolsPath, proxyEnvironment, TOOLS_NAME, TOOLS_PATH } from '#libs/gateway';
import type { ProvidedModel } from '#libs/models';
import { ATTACHMENTS_FOLDER, type Launch } from '#libs/runner-protocol';
import type { Desk } from '#libs/sandbox';

/** How an agent is started at a desk, and where it finds things there. */
export interface Seating {
  launch: Launch;
  sessionPlace: SessionPlace;
  attachmentsFolder: string;
}

/** `servers` are the slugs of the MCP integrations. */
export function seatingAt(
  desk: Desk,
  token: string,
  runtime: Runtime,
  model: LaunchContext['model'],
  servers: string[],
): Seating {
  const { folder, gatewayPort } = desk.found;
  const origin = `http://127.0.0.1:${gatewayPort}`;
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  const attachmentsFolder = `${folder}/home/${ATTACHMENTS_FOLDER}`;
  const launch = runtime.launch({
    gatewayUrl: `${origin}/v1`,
    token,
    model,
    approvedFolder: `${folder}/approved`,
    homeFolder: `${folder}/home`,
    attachmentsFolder,
    runtimesFolder: desk.runtimesFolder,
  });
  return {
    launch: { ...launch, env: { ...proxyEnvironment(gatewayPort, token), ...launch.env } },
    sessionPlace: {
      cwd: `${folder}/checkout`,
      mcpServers: [
        { type: 'http', name: TOOLS_NAME, url: origin + TOOLS_PATH, headers },
        ...servers.map((name) => ({ type: 'http', name, url: origin + integrationToolsPath(name), headers }) as const),
      ],
    },
    attachmentsFolder,
  };
}

/** All that a runtime is told of a model. */
export function launchModelOf({
  id,
  provider,
  contextTokens,
  maxOutputTokens,
  images,
}: ProvidedModel): LaunchContext['model'] {
  return { id, api: provider.api, contextTokens, maxOutputTokens, images };
}
