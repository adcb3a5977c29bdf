import { z } from 'zod';
import { inCheckout, type KnownProfile, type LaunchContext, TOOL_PATIENCE_MS } from '../profile.js';
import { Tier, WireApi } from '../terms.js';

const SDK_PACKAGES: Record<WireApi, string> = {
  'openai-chat': '@ai-sdk/openai-compatible',
  'openai-responses': '@ai-sdk/openai',
  anthropic: '@ai-sdk/anthropic',
};

// OpenCode imports plugins from these even with project configuration switched off.
const PLUGIN_SOURCES = ['.opencode', 'opencode.json', 'opencode.jsonc'];

const SWITCHES = [
  'PURE',
  ...[
    'PROJECT_CONFIG',
    'DEFAULT_PLUGINS',
    'CLAUDE_CODE',
    'EXTERNAL_SKILLS',
    'AUTOUPDATE',
    'MODELS_FETCH',
    'LSP_DOWNLOAD',
  ].map((name) => `DISABLE_${name}`),
];

const Planning = z.object({
  status: z.literal('in_progress'),
  rawInput: z.object({
    todos: z.array(
      z.object({
        content: z.string(),
        status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']).catch('pending'),
        priority: z.enum(['high', 'medium', 'low']).catch('medium'),
      }),
    ),
  }),
});

const modelOption = (modelId: string): string => `workmate/${modelId}`;

function conduct({ approvedFolder, attachmentsFolder }: LaunchContext): object {
  return {
    share: 'disabled',
    experimental: { continue_loop_on_deny: true, mcp_timeout: TOOL_PATIENCE_MS },
    skills: { paths: [`${approvedFolder}/skills`] },
    // Everything that changes something is asked, so that the bot's tier decides and the log shows it.
    permission: {
      bash: 'ask',
      edit: 'ask',
      external_directory: { '*': 'ask', [`${approvedFolder}/*`]: 'allow', [`${attachmentsFolder}/*`]: 'allow' },
      task: 'deny',
      question: 'deny',
      webfetch: 'deny',
      websearch: 'deny',
    },
  };
}

function settings(context: LaunchContext): object {
  const { gatewayUrl, model, approvedFolder } = context;
  return {
    ...conduct(context),
    model: modelOption(model.id),
    enabled_providers: ['workmate'],
    provider: {
      workmate: {
        npm: SDK_PACKAGES[model.api],
        options: { baseURL: gatewayUrl, apiKey: '{env:WORKMATE_TOKEN}' },
        models: {
          [model.id]: {
            limit: { context: model.contextTokens, output: model.maxOutputTokens },
            modalities: { input: model.images ? ['text', 'image'] : ['text'], output: ['text'] },
          },
        },
      },
    },
    autoupdate: false,
    snapshot: false,
    lsp: false,
    formatter: false,
    compaction: { auto: false, prune: false },
    agent: { title: { disable: true } },
    instructions: [`${approvedFolder}/AGENTS.md`],
  };
}

export const openCode: KnownProfile = {
  name: 'opencode',
  title: 'OpenCode',
  packages: { 'opencode-ai': '1.19.5' },
  isFree: true,
  bundle: {
    binary: {
      name: 'opencode',
      from: 'opencode-ai',
      packageFor: (cpu) => `opencode-linux-${cpu === 'x64' ? 'x64-baseline' : cpu}`,
    },
  },
  apis: WireApi.options,
  tiers: Tier.options,
  hidden: PLUGIN_SOURCES,
  takesImages: true,
  editsByTools: true,
  startsAhead: true,
  modelOption,
  dialect: {
    // It sends no plan, and has a tool that writes one.
    update(update) {
      const entries = Planning.safeParse(update).data?.rawInput.todos.flatMap(({ status, ...step }) =>
        status === 'cancelled' ? [] : [{ ...step, status }],
      );
      return entries ? [update, { sessionUpdate: 'plan', entries }] : [update];
    },
  },
  launch: (context) => ({
    command: 'opencode',
    args: ['acp'],
    env: {
      ...Object.fromEntries(SWITCHES.map((name) => [`OPENCODE_${name}`, '1'])),
      WORKMATE_TOKEN: context.token,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings(context)),
      OPENCODE_MODELS_PATH: `${context.homeFolder}/.config/opencode/models.json`,
    },
    remove: ['home/.config/opencode', 'home/.opencode', ...inCheckout(PLUGIN_SOURCES)],
    files: {
      // An empty catalogue of models halves its start-up time and saves 200 MB.
      'home/.config/opencode/models.json': '{}',
      // With these it believes its plugin package installed, and does not try to fetch it.
      'home/.config/opencode/node_modules/.keep': '',
      'home/.config/opencode/package-lock.json': '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    },
  }),
  local: {
    sign: 'opencode',
    program: 'opencode',
    login: 'opencode auth login',
    launch: (context) => ({
      command: 'opencode',
      args: ['acp'],
      env: { OPENCODE_DISABLE_PROJECT_CONFIG: '1', OPENCODE_CONFIG_CONTENT: JSON.stringify(conduct(context)) },
      remove: inCheckout(PLUGIN_SOURCES),
      files: {},
    }),
  },
};
