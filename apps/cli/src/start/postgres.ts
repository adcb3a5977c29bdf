import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { ensureProgram, isRoot, postgresql } from '#launcher/programs.js';
import type { DataFolder } from './data-folder.js';
import { Service } from './service.js';

const NOBODY = 65534;
/** The cluster's folder is handed over open, so its user needs no right to the folders above it. */
const HANDED_FOLDER = '/proc/self/fd/3';

/** Starts the private server, making it first if need be. Resolves with the URL of the login that owns the database. */
export async function startPostgres(
  { path, secrets }: Pick<DataFolder, 'path' | 'secrets'>,
  onStarting: (service: Service) => void,
): Promise<string> {
  const home = join(path, 'postgres');
  const version = postgresVersionIn(path);
  const programs = ensureProgram(postgresql(version));
  if (!version) createCluster(home, programs, secrets.postgresPassword);

  const port = await freePort();
  const logFile = join(path, 'postgres.log');
  const superuser = { host: '127.0.0.1', port, user: 'postgres', password: secrets.postgresPassword };
  // Errors are logged without the statement and the row, which can hold what people wrote.
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'log_min_error_statement=panic',
    'log_error_verbosity=terse',
    'jit=off',
  ];
  const options = optionsFor(home, openSync(logFile, 'a', 0o600));
  const service = new Service({
    title: 'PostgreSQL',
    // The death signal stops it even if this process is killed outright.
    spawn: () =>
      spawn(
        'setpriv',
        [
          '--pdeathsig',
          'INT',
          join(programs, 'postgres'),
          '-D',
          `${HANDED_FOLDER}/data`,
          ...settings.flatMap((setting) => ['-c', setting]),
        ],
        { ...options, detached: true },
      ),
    ready: (child) => ensureDatabase(child, superuser, secrets.ownerPassword),
    stopSignal: 'SIGINT',
    hurrySignal: 'SIGINT',
    explain: () => `The end of ${logFile}:\n${readFileSync(logFile, 'utf8').trim().split('\n').slice(-5).join('\n')}`,
  });
  onStarting(service);
  await service.start();
  return ownerUrl(secrets, port);
}

/** Undefined if the data folder has no private server. */
export function postgresVersionIn(path: string): string | undefined {
  const home = join(path, 'postgres');
  return existsSync(home) ? readFileSync(join(home, 'data', 'PG_VERSION'), 'utf8').trim() : undefined;
}

/** Of the private server that another process has started. */
export function runningPostgres({ path, secrets }: Pick<DataFolder, 'path' | 'secrets'>): string {
  const file = join(path, 'postgres/data/postmaster.pid');
  const port = existsSync(file) && Number(readFileSync(file, 'utf8').split('\n')[3]);
  if (port) return ownerUrl(secrets, port);
  throw new Error(
    `Workmate is running on ${path}, but its private database is not. Try again, or set DATABASE_URL if it uses that.`,
  );
}

function ownerUrl({ ownerPassword }: DataFolder['secrets'], port: number): string {
  return `postgres://workmate_owner:${ownerPassword}@127.0.0.1:${port}/workmate`;
}

/** PostgreSQL refuses to run as root, so under root it runs as the owner of its folder. */
function optionsFor(home: string, output: number | 'pipe'): SpawnOptions {
  const { uid, gid } = statSync(home);
  return {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['ignore', output, output, openSync(home, 'r')],
    ...(isRoot && { uid, gid }),
  };
}

function unprivilegedId(kind: '-u' | '-g'): number {
  return Number(spawnSync('id', [kind, 'postgres'], { encoding: 'utf8' }).stdout) || NOBODY;
}

/** Made beside its place and then moved there, so that a start that is cut short leaves no half of a cluster. */
function createCluster(home: string, programs: string, password: string): void {
  console.error(`Creating a database in ${home}`);
  const draft = `${home}.new`;
  const passwordFile = join(draft, 'password');
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  mkdirSync(join(draft, 'data'), { mode: 0o700 });
  writeFileSync(passwordFile, password, { mode: 0o600 });
  if (isRoot)
    for (const file of [draft, join(draft, 'data'), passwordFile])
      chownSync(file, unprivilegedId('-u'), unprivilegedId('-g'));
  const args = [
    '-D',
    `${HANDED_FOLDER}/data`,
    '-U',
    'postgres',
    '-E',
    'UTF8',
    '--locale=C',
    '-A',
    'scram-sha-256',
    `--pwfile=${HANDED_FOLDER}/password`,
  ];
  const { status, stderr, error } = spawnSync(join(programs, 'initdb'), args, optionsFor(draft, 'pipe'));
  if (status !== 0) throw new Error(`The database could not be created: ${error?.message ?? stderr.toString()}`);
  rmSync(passwordFile);
  renameSync(draft, home);
}

async function ensureDatabase(
  server: ChildProcess,
  superuser: pg.ClientConfig,
  ownerPassword: string,
): Promise<undefined> {
  const client = new pg.Client(superuser).on('error', () => undefined);
  try {
    await client.connect();
  } catch (error) {
    const isWrongPassword = error instanceof pg.DatabaseError && error.code === '28P01';
    if (isWrongPassword)
      throw new Error('secrets.json does not belong to the database in this folder.', { cause: error });
    // If the server has ended, its own words explain more, and they are on their way.
    await (server.exitCode === null && server.signalCode === null ? sleep(25) : new Promise(() => undefined));
    return ensureDatabase(server, superuser, ownerPassword);
  }
  try {
    const lacks = async (query: string): Promise<boolean> => (await client.query(query)).rowCount === 0;
    if (await lacks(`select from pg_roles where rolname = 'workmate_owner'`)) {
      await client.query(`create role workmate_owner login createrole password ${pg.escapeLiteral(ownerPassword)}`);
    }
    if (await lacks(`select from pg_database where datname = 'workmate'`))
      await client.query('create database workmate owner workmate_owner');
  } finally {
    await client.end();
  }
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
