// What has to happen once before the apps start: check the settings, migrate, and make the sandbox ready.
import { mkdirSync } from 'node:fs';
import { BUBBLEWRAP, ensureProgram, RIPGREP } from '#launcher/programs.js';
import { bundledPrograms } from '#libs/agents';
import { migrate, readConfig, SandboxKind, servingUrl } from '#libs/foundation';
import { bestSandbox, hostRuntimesFolder, prepareSandboxes, runsOnHost } from '#libs/sandbox';
import { toolboxOnHost } from './host-toolbox.js';
import { MIGRATIONS } from './migrations.js';
import type { Prepared } from './run-preparation.js';

const ABOUT: Record<SandboxKind, string> = {
  docker: 'Docker, with a container for each company',
  bubblewrap: 'bubblewrap, with a sandbox for each conversation and no limits on memory or processor',
  kubernetes: 'Kubernetes, with a pod for each company',
  none: 'none. WARNING: agents run with all your rights, and can read your files and every secret of Workmate',
};

async function prepare(env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const maintenanceUrl = env.DATABASE_URL ?? '';
  if (!/^postgres(ql)?:$/.test(URL.parse(maintenanceUrl)?.protocol ?? ''))
    throw new Error('DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE.');
  const isAuto = env.WORKMATE_SANDBOX === 'auto';
  const kind = isAuto ? await bestSandbox() : SandboxKind.parse(env.WORKMATE_SANDBOX);
  const ownLogin = env.WORKMATE_APP_DATABASE_URL?.trim();
  const appUrl = ownLogin || servingUrl(maintenanceUrl, Buffer.from(env.WORKMATE_MASTER_KEY ?? '', 'base64'));
  const settings = { WORKMATE_SANDBOX: kind, WORKMATE_APP_DATABASE_URL: appUrl };
  const config = readConfig({ ...env, ...settings });
  const toolbox = toolboxOnHost(kind, config) ?? '';
  if (toolbox) mkdirSync(toolbox, { recursive: true });

  // Sandboxes mount it, and so see a runtime that is installed while they run.
  if (!config.sandbox.imageRuntimes) mkdirSync(hostRuntimesFolder(config), { recursive: true });
  console.log(`Sandbox: ${ABOUT[kind]}${isAuto && kind !== 'docker' ? ' (no Docker engine answers)' : ''}.`);
  if (kind === 'bubblewrap') ensureProgram(BUBBLEWRAP);
  if (runsOnHost(kind)) ensureProgram(RIPGREP);
  const [image] = await Promise.all([
    prepareSandboxes(config, bundledPrograms(), (line) => console.error(line)),
    migrate(maintenanceUrl, MIGRATIONS, ownLogin ? undefined : appUrl),
  ]);
  return {
    ...settings,
    PATH: env.PATH ?? '',
    WORKMATE_TOOLBOX_FOLDER: toolbox,
    ...(image && { WORKMATE_SANDBOX_IMAGE: image }),
  };
}

const answer: Prepared = await prepare(process.env).then(
  (settings) => ({ settings }),
  (error: Error) => ({ problem: error.message }),
);
process.send?.(answer, () => process.exit(0));
