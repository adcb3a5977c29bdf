import { inCheckout, type KnownProfile, type LaunchContext, programIn, TOOL_PATIENCE_MS } from '../profile.js';

const PROGRAM = 'codex-acp';
const HIDDEN = ['.codex', '.agents'];
const MODE = { NO_BROWSER: '1', INITIAL_AGENT_MODE: 'agent-full-access' };

// A JSON string is a TOML string too.
const settings = ({ model, gatewayUrl, servers }: LaunchContext): string => `
model = ${JSON.stringify(model.id)}
model_provider = "workmate"
model_context_window = ${model.contextTokens}
project_doc_max_bytes = 0
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true
features = { plugins = false, apps = false, multi_agent = false, goals = false }
shell_environment_policy = { inherit = "all", ignore_default_excludes = true }
model_providers.workmate = { name = "workmate", base_url = "${gatewayUrl}", env_key = "WORKMATE_TOKEN", wire_api = "responses" }
${servers
  .map(
    ({ name, url }) =>
      `mcp_servers.${name} = { url = "${url}", bearer_token_env_var = "WORKMATE_TOKEN", required = true, tool_timeout_sec = ${TOOL_PATIENCE_MS / 1000} }`,
  )
  .join('\n')}
`;

export const codex: KnownProfile = {
  name: 'codex',
  title: 'Codex',
  packages: { '@agentclientprotocol/codex-acp': '2.13.0', '@openai/codex': '0.172.0' },
  isFree: true,
  apis: ['openai-responses'],
  // In its other modes commands run unasked in a sandbox of its own, and it asks only when its model chooses to.
  tiers: ['auto'],
  hidden: HIDDEN,
  takesImages: true,
  asideModels: ['gpt-5.6-luna'],
  dialect: {
    update: (update) =>
      update.sessionUpdate === 'agent_message_chunk' &&
      update.content.type === 'text' &&
      /^Warning: (Model metadata for|This session was recorded with model) /.test(update.content.text)
        ? []
        : [update],
  },
  launch: (context) => ({
    command: programIn(context, 'codex', PROGRAM),
    args: [],
    env: { ...MODE, WORKMATE_TOKEN: context.token },
    remove: ['home/.codex/AGENTS.override.md', 'home/.codex/skills', 'home/.codex/hooks.json', ...inCheckout(HIDDEN)],
    files: { 'home/.codex/config.toml': settings(context) },
    links: {
      'home/.codex/AGENTS.md': `${context.approvedFolder}/AGENTS.md`,
      'home/.agents/skills': `${context.approvedFolder}/skills`,
    },
  }),
  local: {
    sign: 'codex',
    program: PROGRAM,
    login: 'codex login',
    launch: () => ({ command: PROGRAM, args: [], env: MODE, remove: inCheckout(HIDDEN), files: {} }),
  },
};
