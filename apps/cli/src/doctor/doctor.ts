import { findProgram, postgresql } from '#launcher/programs.js';
import { CHECKS, Checkup, checkInstallation, failure, type Finding, fine } from '#libs/custody';
import { type Config, readConfig, SandboxKind, servingUrl } from '#libs/foundation';
import { bestSandbox } from '#libs/sandbox';
import { givenDatabaseUrl, Installation, isReplica } from '../installation.js';
import { databaseUrlIn } from '../replicas/database-urls.js';
import { MIGRATIONS } from '../start/migrations.js';
import { toolboxOnHost } from '../start/host-toolbox.js';
import { checkPrograms, checkToolbox } from './programs.js';
import { linesOf, verdictOf } from './report.js';

export interface DoctorOptions {
  data?: string;
  sandbox?: string;
  skip?: string;
  json?: boolean;
}

/** Resolves with whether nothing has failed. */
export async function doctor(options: DoctorOptions): Promise<boolean> {
  const findings: Finding[] = [];
  const checkup = new Checkup(checksIn(options.skip ?? ''), (finding) => {
    findings.push(finding);
    if (!options.json) console.log(linesOf(finding));
  });
  await examine(checkup, options);
  const ok = findings.every(({ status }) => status !== 'failure');
  console.log(options.json ? JSON.stringify({ ok, findings }) : `\n${verdictOf(findings)}`);
  return ok;
}

function checksIn(list: string): Finding['check'][] {
  const names = list.toLowerCase().split(/[\s,;]+/);
  const unknown = names.find((name) => name && !CHECKS.some((check) => check === name));
  if (unknown) throw new Error(`--skip: there is no check "${unknown}". These are: ${CHECKS.join(', ')}.`);
  return CHECKS.filter((check) => names.includes(check));
}

/** The settings as `start` or `serve` would read them. Those that a start works out by itself cannot be wrong. */
async function settingsOf({ data, sandbox }: DoctorOptions): Promise<Settings> {
  const installation = new Installation(data);
  const { path, secrets, masterKey } = installation;
  const { WORKMATE_APP_DATABASE_URL: ownLogin, WORKMATE_OPERATOR_TOKEN: token } = process.env;
  const address =
    givenDatabaseUrl() ??
    (isReplica() && !ownLogin ? databaseUrlIn('WORKMATE_DATABASE_ADDRESS') : 'postgres://unknown');
  // Only `start` chooses one, and it always has a secrets.json.
  const wanted = sandbox ?? (secrets && 'auto');
  const kind = wanted === 'auto' ? await bestSandbox() : SandboxKind.safeParse(wanted).data;
  const config = readConfig({
    ...process.env,
    WORKMATE_DATA: path,
    WORKMATE_MASTER_KEY: masterKey.toString('base64'),
    WORKMATE_OPERATOR_TOKEN: token ?? 'not needed',
    WORKMATE_APP_DATABASE_URL: ownLogin ?? servingUrl(address, masterKey),
    WORKMATE_SANDBOX: kind ?? 'none',
  });
  return { installation, config, kind };
}

interface Settings {
  installation: Installation;
  config: Config;
  kind: SandboxKind | undefined;
}

async function examine(checkup: Checkup, options: DoctorOptions): Promise<void> {
  const settings = await settingsOf(options).catch((error: Error) => {
    checkup.stop('settings', failure(error.message, 'Correct that, and run this again; see docs/settings.md.'));
  });
  if (!settings) return;
  const { installation, config, kind } = settings;
  await checkup.run('settings', () => [fine(`They are valid, for ${installation.path}.`)]);
  const version = installation.privatePostgresVersion;
  const programs = [...checkToolbox(toolboxOnHost(kind, config)), ...checkPrograms(kind, version)];
  await checkup.run('programs', () => programs);
  try {
    await checkInstallation(checkup, {
      config,
      knowsSandbox: kind !== undefined,
      migrations: MIGRATIONS,
      openDatabase: async () => {
        if (isReplica() && !version) return { appUrl: config.databaseUrl };
        // Starting it would fetch it.
        if (version && !findProgram(postgresql(version))) throw new Error(`PostgreSQL ${version} is missing.`);
        const ownerUrl = await installation.openDatabase();
        return { ownerUrl, appUrl: process.env.WORKMATE_APP_DATABASE_URL ?? servingUrl(ownerUrl, config.masterKey) };
      },
    });
  } finally {
    await installation.close();
  }
}
