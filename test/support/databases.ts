import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, copyFileSync, rmSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { ensureProgram, putFirstOnPath } from '#launcher/programs.js';
import type { Certificate } from '../stand-ins/outside/site.js';
import { ensureSuite } from './helm.js';
import { type Installation, scratchFolder } from './installation.js';
import { freePorts } from './ports.js';
import { until } from './waiting.js';

/** A real server with an empty database `shop`, which offers TLS. */
export interface DatabaseServer {
  /** Without a login. Its certificate is for this host. */
  url: string;
  /** As its administrator. */
  sql(statements: string): Promise<Record<string, unknown>[]>;
  stop(): Promise<unknown>;
}

const keyOf = ({ file }: Certificate) => file.replace(/pem$/, 'key');

/** In the installation's own cluster. */
export async function shopOnPostgres(installation: Installation, certificate: Certificate): Promise<DatabaseServer> {
  const data = join(installation.data, 'postgres/data');
  const { uid, gid } = statSync(data);
  for (const [name, file] of Object.entries({ 'server.crt': certificate.file, 'server.key': keyOf(certificate) })) {
    copyFileSync(file, join(data, name));
    chownSync(join(data, name), uid, gid);
    chmodSync(join(data, name), 0o600);
  }
  for (const statement of ['alter system set ssl = on', 'select pg_reload_conf()', 'create database shop'])
    await installation.sql(statement);
  const admin = installation.postgres.url('postgres', installation.secrets.postgresPassword, 'shop');
  return {
    url: `postgres://localhost:${new URL(admin).port}/shop`,
    sql: (statements) => installation.sql(statements, [], admin),
    stop: () => Promise.resolve(),
  };
}

export function shopOnMariaDb(certificate: Certificate) {
  putFirstOnPath('/usr/sbin');
  for (const [command, debian] of [
    ['my_print_defaults', 'mariadb-client-core'],
    ['mariadbd', 'mariadb-server-core'],
  ])
    ensureProgram({ title: 'MariaDB', command, minimum: '1', debian });
  const install = [
    'mariadb-install-db',
    '--innodb-log-file-size=8M',
    '--skip-test-db',
    '--auth-root-authentication-method=normal',
  ];
  return shopOn(install, ['mariadbd', '--innodb-log-file-size=8M', '--skip-name-resolve'], certificate);
}

export function shopOnMysql(certificate: Certificate) {
  ensureSuite('mysql-9', ['mysql-server=9']);
  return shopOn(['mysqld', '--initialize-insecure'], ['mysqld', '--mysqlx=off', '--skip-log-bin'], certificate);
}

async function shopOn(
  [installer, ...installing]: string[],
  [program, ...serving]: string[],
  certificate: Certificate,
): Promise<DatabaseServer> {
  const [folder, port] = [scratchFolder(), await freePorts()];
  // Jest's own copy, with the PATH that was just changed. Otherwise `mysqld` could be MariaDB's.
  const { env } = process;
  const options = ['--no-defaults', `--datadir=${folder}/data`, `--user=${userInfo().username}`];
  execFileSync(installer, [...options, ...installing], { stdio: 'pipe', env });
  const tls = [`--ssl-cert=${certificate.file}`, `--ssl-key=${keyOf(certificate)}`];
  const addresses = [`--port=${port}`, '--bind-address=127.0.0.1', `--socket=${folder}/socket`];
  const server = spawn(program, [...options, ...serving, ...tls, ...addresses], { stdio: 'ignore', env });
  const login = { socketPath: `${folder}/socket`, user: 'root', multipleStatements: true };
  const admin = await until(program, () => createConnection(login).catch(() => undefined));
  await admin.query('create database shop character set utf8mb4; use shop');
  return {
    url: `mysql://localhost:${port}/shop`,
    sql: async (statements) => (await admin.query(statements))[0] as Record<string, unknown>[],
    async stop() {
      admin.destroy();
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
