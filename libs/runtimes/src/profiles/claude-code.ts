import { inCheckout, type KnownProfile, programIn, TOOL_PATIENCE_MS } from '../profile.js';
import { Tier } from '../terms.js';

const PROGRAM = 'claude-agent-acp';
const ASIDE_MODEL = 'workmate-aside';
// Hooks in committed settings would run unasked.
const HIDDEN = ['.claude', '.mcp.json'];
const PATIENCE = {
  MCP_TOOL_TIMEOUT: String(TOOL_PATIENCE_MS),
  ENABLE_TOOL_SEARCH: 'false',
  CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
};

export const claudeCode: KnownProfile = {
  name: 'claude-code',
  title: 'Claude Code',
  packages: { '@agentclientprotocol/claude-agent-acp': '0.101.0' },
  isFree: false,
  apis: ['anthropic'],
  tiers: Tier.options,
  hidden: HIDDEN,
  takesImages: true,
  asideModels: [ASIDE_MODEL],
  session: ({ servers, approvedFolder, attachmentsFolder }) => ({
    // It starts in a mode in which a model of its own decides what to allow.
    mode: 'default',
    meta: {
      claudeCode: {
        options: {
          settingSources: ['user'],
          tools: ['Bash', 'Read', 'Write', 'Edit', 'Skill', 'TaskCreate', 'TaskUpdate'],
          allowedTools: ['Skill', ...servers.map(({ name }) => `mcp__${name}`)],
          additionalDirectories: [approvedFolder, attachmentsFolder],
          // It would run what it takes to be harmless, whatever the tier.
          settings: { permissions: { ask: ['Bash', 'Write', 'Edit'] } },
        },
      },
    },
  }),
  launch: (context) => ({
    command: programIn(context, 'claude-code', PROGRAM),
    args: [],
    env: {
      ...PATIENCE,
      ANTHROPIC_BASE_URL: new URL(context.gatewayUrl).origin,
      ANTHROPIC_AUTH_TOKEN: context.token,
      ANTHROPIC_MODEL: context.model.id,
      ANTHROPIC_DEFAULT_HAIKU_MODEL: ASIDE_MODEL,
      CLAUDE_CODE_MAX_CONTEXT_TOKENS: String(context.model.contextTokens),
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(context.model.maxOutputTokens),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
      // Otherwise the end of a turn is lost if it is stopped just afterwards.
      CLAUDE_CODE_EAGER_FLUSH: '1',
      DISABLE_AUTO_COMPACT: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    },
    remove: [
      ...['settings.json', 'rules', 'agents', 'commands'].map((name) => `home/.claude/${name}`),
      ...inCheckout(HIDDEN),
    ],
    files: {},
    links: {
      'home/.claude/CLAUDE.md': `${context.approvedFolder}/AGENTS.md`,
      'home/.claude/skills': `${context.approvedFolder}/skills`,
    },
  }),
  local: {
    sign: 'claude',
    program: PROGRAM,
    login: 'claude /login',
    launch: () => ({ command: PROGRAM, args: [], env: PATIENCE, remove: inCheckout(HIDDEN), files: {} }),
  },
};
