import { createRequire } from 'node:module';
import { CodedError } from '#libs/foundation';
import { WireApiName } from '#libs/models';
import type { LaunchContext, Runtime } from '../runtime.js';

const SDK_PACKAGES: Record<WireApiName, string> = {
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

const DAY_MS = 86_400_000;

const modelOption = (modelId: string): string => `workmate/${modelId}`;

function settings({ gatewayUrl, model, approvedFolder, attachmentsFolder }: LaunchContext): object {
  return {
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
    share: 'disabled',
    snapshot: false,
    lsp: false,
    formatter: false,
    compaction: { auto: false, prune: false },
    agent: { title: { disable: true } },
    // A tool may wait for a person's approval, and the turn's own limits end one that hangs.
    experimental: { continue_loop_on_deny: true, mcp_timeout: DAY_MS },
    instructions: [`${approvedFolder}/AGENTS.md`],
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

export const openCode: Runtime = {
  name: 'opencode',
  apis: WireApiName.options,
  hidden: PLUGIN_SOURCES,
  takesImages: true,
  modelOption,
  launch: (context) => ({
    command: 'opencode',
    args: ['acp'],
    env: {
      ...Object.fromEntries(SWITCHES.map((name) => [`OPENCODE_${name}`, '1'])),
      WORKMATE_TOKEN: context.token,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings(context)),
      OPENCODE_MODELS_PATH: `${context.homeFolder}/.config/opencode/models.json`,
    },
    remove: ['home/.config/opencode', 'home/.opencode', ...PLUGIN_SOURCES.map((path) => `checkout/${path}`)],
    files: {
      // An empty catalogue of models halves its start-up time and saves 200 MB.
      'home/.config/opencode/models.json': '{}',
      // With these it believes its plugin package installed, and does not try to fetch it.
      'home/.config/opencode/node_modules/.keep': '',
      'home/.config/opencode/package-lock.json': '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    },
  }),
};

/** The program itself, which `opencode-ai` brings in a package for each processor. */
export function openCodeProgram(): string {
  const name = openCodePackage(process.arch);
  try {
    return createRequire(createRequire(import.meta.url).resolve('opencode-ai/package.json')).resolve(
      `${name}/bin/opencode`,
    );
  } catch (cause) {
    throw new CodedError(
      'runtime_missing',
      `OpenCode is not installed for this machine (${name}). Workmate needs Linux, and npm's optional packages.`,
      { cause },
    );
  }
}

export function openCodePackage(cpu: string): string {
  return `opencode-linux-${cpu === 'x64' ? 'x64-baseline' : cpu}`;
}
