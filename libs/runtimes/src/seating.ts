import type { McpServer } from '@agentclientprotocol/sdk';
import {
  ATTACHMENTS_FOLDER,
  integrationToolsPath,
  type Launch,
  LOCAL_SERVERS_FOLDER,
  proxyEnvironment,
  type Result,
  TOOLS_NAME,
  TOOLS_PATH,
} from '#libs/runner-protocol';
import type { Dialect, LaunchContext, Profile } from './profile.js';

/** Where and how a session works. */
export interface SessionPlace {
  cwd: string;
  mcpServers: McpServer[];
  meta?: Record<string, unknown> | undefined;
  resumeMeta?: Profile['resumeMeta'];
  mode?: string | undefined;
  modelOption?: string | undefined;
}

/** How an agent is started at a desk, and where it finds things there. */
export interface Seating {
  launch: Launch;
  sessionPlace: SessionPlace;
  dialect: Dialect;
  attachmentsFolder: string;
  approvedFolder: string;
}

export interface DeskPlace extends Pick<LaunchContext, 'kitFolder' | 'runtimesFolder'> {
  found: Pick<Result<'begin'>, 'folder' | 'gatewayPort' | 'ownFolder' | 'localServers'>;
}

/** `servers` are the slugs of the MCP integrations. */
export type SeatTerms = Pick<LaunchContext, 'token' | 'model' | 'tier'> & { servers: string[] };

export function seatingAt(
  { found, kitFolder, runtimesFolder }: DeskPlace,
  profile: Profile,
  terms: SeatTerms,
): Seating {
  const { folder, gatewayPort, ownFolder } = found;
  const { token, model } = terms;
  const origin = `http://127.0.0.1:${gatewayPort}`;
  const context: LaunchContext = {
    ...terms,
    gatewayUrl: `${origin}/v1`,
    servers: [
      { name: TOOLS_NAME, url: origin + TOOLS_PATH },
      ...terms.servers.map((name) => ({ name, url: origin + integrationToolsPath(name) })),
    ],
    approvedFolder: `${folder}/approved`,
    homeFolder: `${folder}/home`,
    workFolder: ownFolder ?? `${folder}/checkout`,
    attachmentsFolder: `${folder}/home/${ATTACHMENTS_FOLDER}`,
    kitFolder,
    runtimesFolder,
  };
  const launch = profile.launch(context);
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  const proxy = proxyEnvironment(gatewayPort, token);
  // A runtime asks nobody before it uses such a server's tools, which can do all that a shell can.
  const local = (terms.tier === 'auto' ? (found.localServers ?? []) : [])
    .filter((name) => !context.servers.some((server) => server.name === name))
    .map((name) => ({
      name,
      command: `${LOCAL_SERVERS_FOLDER}/${name}`,
      args: [],
      env: Object.entries(proxy).map(([name, value]) => ({ name, value })),
    }));
  return {
    // An agent with its owner's login has to reach its own provider.
    launch: launch.isOwners ? launch : { ...launch, env: { ...proxy, ...launch.env } },
    sessionPlace: {
      cwd: context.workFolder,
      mcpServers: [...context.servers.map((server) => ({ type: 'http' as const, ...server, headers })), ...local],
      ...profile.session?.(context),
      resumeMeta: profile.resumeMeta,
      modelOption: profile.modelOption?.(model.id),
    },
    dialect: profile.dialect ?? {},
    attachmentsFolder: context.attachmentsFolder,
    approvedFolder: context.approvedFolder,
  };
}
