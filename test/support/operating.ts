import { randomUUID } from 'node:crypto';
import type { Installation } from './installation.js';
import { run, WORKMATE } from './terminal.js';

export const workmate = (args: string[], env: NodeJS.ProcessEnv = {}) => run([...WORKMATE, ...args], env).ended;

/** Resolves with all that it has printed. */
export async function succeed(args: string[], env: NodeJS.ProcessEnv = {}) {
  const { code, out, err } = await workmate(args, env);
  if (code !== 0) throw new Error(`workmate ${args[0]} ended with ${code}:\n${out}${err}`);
  return out + err;
}

export async function expectRefusal(args: string[], env: NodeJS.ProcessEnv, problem: RegExp) {
  expect(await workmate(args, env)).toMatchObject({ code: 1, err: expect.stringMatching(problem) });
}

/** A new database on an installation's server, as a managed service gives it: its owner can make roles, and is no superuser. */
export async function managedDatabase(host: Installation) {
  const name = `managed_${randomUUID().slice(0, 8)}`;
  const password = randomUUID();
  await host.sql(`create role ${name} login createrole password '${password}'`);
  const [{ server_version: version }] = await host.sql('show server_version');
  // From 16 on, CREATEROLE no longer covers roles that another login has made.
  if (parseInt(version) >= 16)
    await host.sql(`grant workmate_app, workmate_lookup to ${name} with admin option, inherit false, set false`);
  await host.sql(`create database ${name} owner ${name}`);
  const url = host.postgres.url(name, password, name);
  const superuserUrl = host.postgres.url('postgres', host.secrets.postgresPassword, name);
  return {
    url,
    password,
    superuserUrl,
    withoutPassword: url.replace(`:${password}@`, '@'),
    address: url.replace(`${name}:${password}@`, ''),
    sql: (query: string, parameters: unknown[] = []) => host.sql(query, parameters, superuserUrl),
  };
}

/** As in a pod: not root, and with nothing that can be written to but `volume`. */
export function inContainer(volume: string, checkout: string) {
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--bind', volume, volume];
  const user = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
  // The checkout may lie in a home that is closed to that user.
  const program = ['--tmpfs', '/mnt', '--ro-bind', checkout, '/mnt/workmate', '--remount-ro', '/mnt', '--chdir', '/'];
  return ['bwrap', ...mounts, ...program, '--', ...user, process.execPath, '/mnt/workmate/bin/workmate.js'];
}
