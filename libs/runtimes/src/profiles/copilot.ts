import { inCheckout, type KnownProfile, type LaunchContext, programIn } from '../profile.js';
import { Tier } from '../terms.js';

const PROGRAM = 'copilot';
const HIDDEN = [
  ...['hooks', 'extensions', 'skills', 'agents', 'copilot', 'mcp.json'].map((name) => `.github/${name}`),
  '.agents',
  '.claude',
  '.mcp.json',
];

const argsFor = ({ servers, approvedFolder }: LaunchContext): string[] => [
  ...'--acp --no-auto-update --disable-builtin-mcps --no-custom-instructions --add-dir'.split(' '),
  approvedFolder,
  ...servers.map(({ name }) => `--allow-tool=${name}`),
];

export const copilot: KnownProfile = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  packages: { '@github/copilot': '1.0.102' },
  isFree: false,
  apis: ['openai-chat'],
  tiers: Tier.options,
  hidden: HIDDEN,
  takesImages: true,
  // Its own way of loading them would take the checkout's too, which nobody has approved.
  instructions: 'prompt',
  modelOption: (modelId) => modelId,
  launch: (context) => ({
    command: programIn(context, 'copilot', PROGRAM),
    args: argsFor(context),
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_TYPE: 'openai',
      COPILOT_PROVIDER_BASE_URL: context.gatewayUrl,
      COPILOT_PROVIDER_API_KEY: context.token,
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: String(context.model.contextTokens),
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: String(context.model.maxOutputTokens),
      COPILOT_MODEL: context.model.id,
    },
    remove: [
      ...['hooks', 'extensions', 'mcp-config.json', 'permissions-config.json'].map((name) => `home/.copilot/${name}`),
      ...inCheckout(HIDDEN),
    ],
    files: {},
    links: { 'home/.copilot/skills': `${context.approvedFolder}/skills` },
  }),
  local: {
    sign: PROGRAM,
    program: PROGRAM,
    login: 'copilot login',
    launch: (context) => ({ command: PROGRAM, args: argsFor(context), env: {}, remove: inCheckout(HIDDEN), files: {} }),
  },
};
