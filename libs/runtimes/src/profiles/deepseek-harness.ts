import { inCheckout, type KnownProfile, type LaunchContext, programIn } from '../profile.js';
import { piModel, piProvider } from './pi.js';

// Written from its documentation, and never run: npm cannot satisfy this version's dependencies.

const PROGRAM = 'dsh';
const HIDDEN = ['.dsh', '.agents'];
const MODE = { DSH_PERMISSION_MODE: 'danger-full-access', DSH_TELEMETRY_DISABLED: '1' };

function patches(context: LaunchContext): object[] {
  const { api, baseUrl } = piProvider(context);
  const chosen = { provider: 'workmate', model: context.model.id };
  const workmate = { api, baseURL: baseUrl, apiKeyEnv: 'WORKMATE_TOKEN', models: [piModel(context)] };
  return [
    { id: 'llm-pi-ai', config: { providers: { workmate } } },
    { id: 'agent-default-model', config: chosen },
    { id: 'acp', config: chosen },
    {
      id: 'skill-filesystem',
      config: { includeDefaultRoots: false, customSkillDirs: [`${context.approvedFolder}/skills`] },
    },
    { id: 'agent-instructions', disabled: true },
  ];
}

export const deepSeekHarness: KnownProfile = {
  name: 'deepseek-harness',
  title: 'DeepSeek Harness',
  packages: { '@deepseek-ai/dsh': '0.1.5-rc.2' },
  isFree: true,
  apis: ['openai-chat'],
  // It asks only to leave a sandbox of its own.
  tiers: ['auto'],
  hidden: HIDDEN,
  takesImages: false,
  instructions: 'prompt',
  launch: (context) => ({
    command: programIn(context, 'deepseek-harness', PROGRAM),
    args: ['--profile', 'acp'],
    env: { ...MODE, WORKMATE_TOKEN: context.token, DSH_HOME: `${context.homeFolder}/.dsh` },
    remove: ['home/.dsh/profiles', ...inCheckout(HIDDEN)],
    // JSON is YAML too.
    files: { 'home/.dsh/cordis.patch.yml': JSON.stringify(patches(context)) },
  }),
  local: {
    sign: PROGRAM,
    program: PROGRAM,
    login: 'export DEEPSEEK_API_KEY=…',
    launch: () => ({ command: PROGRAM, args: ['--profile', 'acp'], env: MODE, remove: inCheckout(HIDDEN), files: {} }),
  },
};
