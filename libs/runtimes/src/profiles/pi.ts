import type { ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Launch } from '#libs/runner-protocol';
import { inCheckout, type KnownProfile, type LaunchContext, TOOL_PATIENCE_MS } from '../profile.js';
import { Tier, WireApi } from '../terms.js';

const AGENT = '@earendil-works/pi-coding-agent';
const HIDDEN = ['.pi'];

/** As Pi's model library names them. Other agents are built on it too. */
export function piProvider({ gatewayUrl, model }: LaunchContext): { api: string; baseUrl: string } {
  if (model.api === 'anthropic') return { api: 'anthropic-messages', baseUrl: new URL(gatewayUrl).origin };
  return { api: model.api === 'openai-chat' ? 'openai-completions' : model.api, baseUrl: gatewayUrl };
}

export function piModel({ model }: LaunchContext): object {
  const input = model.images ? ['text', 'image'] : ['text'];
  return { id: model.id, name: model.id, contextWindow: model.contextTokens, maxTokens: model.maxOutputTokens, input };
}

// Pi never asks by itself, and its adapter passes on no MCP server. The adapter does turn a dialog into a request for leave.
const EXTENSION = `export default (pi) => {
  const servers = JSON.parse(process.env.WORKMATE_SERVERS);
  const headers = { Authorization: 'Bearer ' + process.env.WORKMATE_TOKEN };
  for (const { name, url } of servers)
    pi.registerMcpServer(name, { url, headers, exposure: 'direct', timeout: ${TOOL_PATIENCE_MS / 1000} });
  const plain = (name) => name.replaceAll('-', '_');
  pi.on('tool_call', async ({ toolName, toolCallId, input }, { ui }) => {
    if (servers.some(({ name }) => plain(toolName).startsWith('mcp__' + plain(name) + '__'))) return;
    if (!(await ui.confirm(toolName, JSON.stringify({ toolName, toolCallId, input }))))
      return { block: true, reason: 'This was not allowed.' };
  });
};`;

// The adapter gives Pi no arguments of ours.
const STARTER = `#!/bin/sh
exec node "$WORKMATE_PI" --no-approve --no-context-files --extension "$DESK/home/.workmate/pi.js" \\
  --no-skills --skill "$DESK/approved/skills" \${WORKMATE_INSTRUCTIONS:+--append-system-prompt "$WORKMATE_INSTRUCTIONS"} "$@"`;

const KINDS: Record<string, ToolKind> = {
  bash: 'execute',
  write: 'edit',
  edit: 'edit',
  read: 'read',
  ls: 'search',
  grep: 'search',
  find: 'search',
};

const Dialog = z.object({ rawInput: z.object({ method: z.literal('confirm'), message: z.string() }) });
const Call = z.object({
  toolName: z.string(),
  toolCallId: z.string(),
  // Pi drops a leading "@" from a path.
  input: z.looseObject({
    path: z
      .string()
      .overwrite((path) => path.replace(/^@/, ''))
      .optional(),
  }),
});

function callIn(dialog: ToolCallUpdate): ToolCallUpdate {
  try {
    const { toolName, toolCallId, input } = Call.parse(JSON.parse(Dialog.parse(dialog).rawInput.message));
    return { toolCallId, title: toolName, kind: KINDS[toolName] ?? 'other', rawInput: input };
  } catch {
    return dialog;
  }
}

function start({ kitFolder, homeFolder, token, servers }: LaunchContext): Launch {
  const packages = `${kitFolder}/pi/node_modules`;
  return {
    command: 'node',
    args: [`${packages}/pi-acp/dist/index.js`],
    env: {
      WORKMATE_TOKEN: token,
      WORKMATE_SERVERS: JSON.stringify(servers),
      WORKMATE_PI: `${packages}/${AGENT}/dist/bundle/cli.js`,
      PI_ACP_PI_COMMAND: `${homeFolder}/.workmate/pi`,
      PI_SKIP_VERSION_CHECK: '1',
    },
    remove: ['home/.workmate', ...inCheckout(HIDDEN)],
    files: { 'home/.workmate/pi': STARTER, 'home/.workmate/pi.js': EXTENSION },
  };
}

export const pi: KnownProfile = {
  name: 'pi',
  title: 'Pi',
  packages: { 'pi-acp': '0.0.34', [AGENT]: '1.10.0' },
  isFree: true,
  // Its program is one bundle, which has its other dependencies inside.
  bundle: { copies: { 'pi-acp': 'as declared', [AGENT]: ['jiti', 'typebox', '@silvia-odwyer/photon-node'] } },
  apis: WireApi.options,
  tiers: Tier.options,
  hidden: HIDDEN,
  takesImages: true,
  editsByTools: true,
  modelOption: (modelId) => `workmate/${modelId}`,
  dialect: {
    request: callIn,
    update: (update) => [
      'kind' in update && update.kind === 'execute' ? { ...update, rawInput: { command: update.title } } : update,
    ],
  },
  launch(context) {
    const { env, remove, files, ...program } = start(context);
    const provider = { ...piProvider(context), apiKey: '$WORKMATE_TOKEN', models: [piModel(context)] };
    return {
      ...program,
      env: { ...env, WORKMATE_INSTRUCTIONS: `${context.approvedFolder}/AGENTS.md`, PI_OFFLINE: '1', PI_TELEMETRY: '0' },
      remove: [
        ...remove,
        ...['extensions', 'prompts', 'mcp.json', 'SYSTEM.md', 'APPEND_SYSTEM.md'].map(
          (name) => `home/.pi/agent/${name}`,
        ),
      ],
      files: {
        ...files,
        'home/.pi/agent/models.json': JSON.stringify({ providers: { workmate: provider } }),
        'home/.pi/agent/settings.json': JSON.stringify({
          defaultProvider: 'workmate',
          defaultModel: context.model.id,
          quietStartup: true,
          enableInstallTelemetry: false,
          cacheWarming: 'off',
          httpIdleTimeoutMs: 0,
          compaction: { enabled: false },
        }),
      },
    };
  },
  local: { sign: 'pi', login: 'pi, and then /login', launch: start },
};
