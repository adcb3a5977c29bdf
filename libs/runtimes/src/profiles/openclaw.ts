import { type KnownProfile, type LaunchContext, programIn, TOOL_PATIENCE_MS } from '../profile.js';
import { WireApi } from '../terms.js';
import { piModel, piProvider } from './pi.js';

const PROGRAM = 'openclaw';
const QUIET = { OPENCLAW_HIDE_BANNER: '1', OPENCLAW_SUPPRESS_NOTES: '1' };

// Its ACP program is only a bridge to a daemon. Conversations share their loopback, so each daemon gets a port and a password of its own.
// The daemon takes up by itself whatever was cut off, even work that someone has stopped. So after a cut it starts with no state.
const STARTER = `import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
const program = process.argv[2];
const state = process.env.HOME + '/.openclaw/';
const busy = state + 'workmate-busy';
if (existsSync(busy))
  for (const name of readdirSync(state)) if (name !== 'openclaw.json') rmSync(state + name, { recursive: true, force: true });
const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const port = String(probe.address().port);
await once(probe.close(), 'close');
const env = { ...process.env, OPENCLAW_GATEWAY_PORT: port, OPENCLAW_GATEWAY_TOKEN: randomBytes(32).toString('hex') };
const run = (args, stdio) =>
  spawn(program, args, { env, stdio }).on('error', () => process.exit(127)).on('exit', (code) => process.exit(code ?? 137));
run(['gateway', '--port', port], ['ignore', 2, 2]);
while (!(await fetch('http://127.0.0.1:' + port + '/readyz').then(({ ok }) => ok, () => false))) await sleep(200);
const bridge = run(['acp', '--no-prefix-cwd'], ['pipe', 'pipe', 2]);
process.stdin.on('data', (bytes) => bytes.includes('"session/prompt"') && writeFileSync(busy, '')).pipe(bridge.stdin);
bridge.stdout.on('data', (bytes) => bytes.includes('"result":{"stopReason"') && rmSync(busy, { force: true })).pipe(process.stdout);`;

function settings(context: LaunchContext): object {
  const { model, servers, homeFolder, workFolder, approvedFolder } = context;
  const server = {
    transport: 'streamable-http',
    requestTimeoutMs: TOOL_PATIENCE_MS,
    headers: { Authorization: 'Bearer ${WORKMATE_TOKEN}' },
  };
  return {
    gateway: { mode: 'local', bind: 'loopback', auth: { mode: 'token' }, controlUi: { enabled: false } },
    update: { checkOnStart: false },
    cron: { enabled: false },
    plugins: { enabled: false },
    models: {
      mode: 'replace',
      catalogRefresh: { enabled: false },
      providers: { workmate: { ...piProvider(context), apiKey: '${WORKMATE_TOKEN}', models: [piModel(context)] } },
    },
    agents: {
      defaults: {
        model: { primary: `workmate/${model.id}` },
        // It keeps files of its own in its workspace, so that is not where it works.
        workspace: `${homeFolder}/.openclaw/workspace`,
        cwd: workFolder,
        skipBootstrap: true,
        contextInjection: 'never',
        utilityModel: '',
        heartbeat: { every: '0m' },
        compaction: { enabled: false, memoryFlush: { enabled: false } },
      },
    },
    tools: {
      allow: ['read', 'write', 'edit', 'exec', 'process', 'bundle-mcp'],
      codeMode: false,
      toolSearch: false,
      exec: { mode: 'full' },
    },
    skills: { allowBundled: ['none'], load: { extraDirs: [`${approvedFolder}/skills`], watch: false } },
    mcp: { servers: Object.fromEntries(servers.map(({ name, url }) => [name, { ...server, url }])) },
  };
}

export const openClaw: KnownProfile = {
  name: 'openclaw',
  title: 'OpenClaw',
  packages: { openclaw: '2026.9.6' },
  leftByInstall: ['openclaw/.openclaw-lifecycle-pending'],
  isFree: true,
  apis: WireApi.options,
  // It can ask before a command, but not before it writes a file.
  tiers: ['auto'],
  hidden: [],
  takesImages: true,
  swallowsSilence: true,
  resumeMeta: (sessionId) => ({ sessionKey: `agent:main:acp-bridge:${sessionId}` }),
  instructions: 'prompt',
  launch: (context) => ({
    command: 'node',
    args: [`${context.homeFolder}/.workmate/openclaw.mjs`, programIn(context, 'openclaw', PROGRAM)],
    env: {
      ...QUIET,
      WORKMATE_TOKEN: context.token,
      OPENCLAW_DISABLE_BONJOUR: '1',
      OPENCLAW_EXEC_SHELL_SNAPSHOT: '0',
      OPENCLAW_NO_RESPAWN: '1',
      OPENCLAW_SKIP_CHANNELS: '1',
    },
    remove: ['home/.workmate', 'home/.openclaw/workspace/skills'],
    files: {
      'home/.workmate/openclaw.mjs': STARTER,
      'home/.openclaw/openclaw.json': JSON.stringify(settings(context)),
    },
  }),
  local: {
    sign: PROGRAM,
    program: PROGRAM,
    login: 'openclaw onboard, and then openclaw gateway',
    launch: () => ({ command: PROGRAM, args: ['acp'], env: QUIET, remove: [], files: {} }),
  },
};
