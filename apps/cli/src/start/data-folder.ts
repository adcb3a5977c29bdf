import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { stateFolder } from '#launcher/programs.js';
import { renameForGood } from '../whole-file.js';

const Secrets = z.object({
  masterKey: z.string(),
  /** Only while a rotation is not finished. */
  nextMasterKey: z.string().optional(),
  operatorToken: z.string(),
  postgresPassword: z.string(),
  ownerPassword: z.string(),
});

export interface DataFolder {
  path: string;
  secrets: z.infer<typeof Secrets>;
  settings: { WORKMATE_DATA: string; WORKMATE_MASTER_KEY: string; WORKMATE_OPERATOR_TOKEN: string };
  operatorTokenSource: string;
  /** The descriptor that the apps log to: standard output, unless a person is reading that. */
  log: number;
  logFile?: string | undefined;
}

/** npm runs a script in the package's folder, and says where its user was. */
export const pathOf = (chosen: string | undefined): string =>
  chosen ? resolve(process.env.INIT_CWD ?? '', chosen) : join(stateFolder(), 'data');

/** For a command that runs beside the server. */
export function masterKeyOf(chosen: string | undefined): Buffer<ArrayBuffer> {
  const given = process.env.WORKMATE_MASTER_KEY?.trim();
  const file = join(pathOf(chosen), 'secrets.json');
  if (!given && !existsSync(file))
    throw new Error(
      `There is no ${file}. Name the folder that Workmate runs on with --data, or set WORKMATE_MASTER_KEY.`,
    );
  return Buffer.from(given || readOrMakeSecrets(file, true).masterKey, 'base64');
}

/** Undefined for a folder that has none, as in a container. */
export function storedSecrets(folder: string): DataFolder['secrets'] | undefined {
  const file = join(folder, 'secrets.json');
  return existsSync(file) ? readOrMakeSecrets(file, true) : undefined;
}

/** For a command that takes the server's place, and must not begin a new installation under a mistyped name. */
export function openUsedDataFolder(chosen: string | undefined): Promise<DataFolder> {
  const file = join(pathOf(chosen), 'secrets.json');
  if (!existsSync(file)) throw new Error(`There is no ${file}. Name the folder that Workmate runs on with --data.`);
  return openDataFolder(chosen);
}

/** Whole or not at all, and on the disk when this returns. */
export function saveSecrets(folder: string, secrets: DataFolder['secrets']): void {
  const file = join(folder, 'secrets.json');
  writeFileSync(`${file}.new`, `${JSON.stringify(secrets, null, 2)}\n`, { mode: 0o600, flush: true });
  renameForGood(`${file}.new`, file);
}

export async function openDataFolder(chosen: string | undefined): Promise<DataFolder> {
  const wanted = pathOf(chosen);
  if (!chosen) mkdirSync(stateFolder(), { recursive: true });
  mkdirSync(wanted, { recursive: true, mode: 0o700 });
  const path = realpathSync(wanted);
  if (!(await tryLock(path)))
    throw new Error(`Workmate is already running on ${path}. Stop it, or choose another folder with --data.`);
  mkdirSync(join(path, 'tenants'), { recursive: true, mode: 0o700 });

  const secretsFile = join(path, 'secrets.json');
  const secrets = readOrMakeSecrets(secretsFile, existsSync(join(path, 'postgres')));
  const givenToken = process.env.WORKMATE_OPERATOR_TOKEN?.trim();
  const logFile = process.stdout.isTTY ? join(path, 'workmate.log') : undefined;
  return {
    path,
    secrets,
    settings: {
      WORKMATE_DATA: path,
      WORKMATE_MASTER_KEY: process.env.WORKMATE_MASTER_KEY?.trim() || secrets.masterKey,
      WORKMATE_OPERATOR_TOKEN: givenToken || secrets.operatorToken,
    },
    operatorTokenSource: givenToken ? 'WORKMATE_OPERATOR_TOKEN' : secretsFile,
    log: logFile ? openSync(logFile, 'a', 0o600) : process.stdout.fd,
    logFile,
  };
}

/** An abstract socket's name is free again the moment its process ends, however it ends. */
export function tryLock(path: string): Promise<boolean> {
  const { dev, ino } = statSync(path, { bigint: true });
  const holder = createServer((socket) => socket.destroy()).unref();
  return once(holder.listen(`\0workmate-data-${dev}-${ino}`), 'listening').then(
    () => true,
    () => false,
  );
}

function readOrMakeSecrets(file: string, hasDatabase: boolean): z.infer<typeof Secrets> {
  if (!existsSync(file) && !hasDatabase) {
    const random = (): string => randomBytes(32).toString('hex');
    const secrets = {
      masterKey: randomBytes(32).toString('base64'),
      operatorToken: `wmo_${random()}`,
      postgresPassword: random(),
      ownerPassword: random(),
    };
    saveSecrets(dirname(file), secrets);
  }
  try {
    return Secrets.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (cause) {
    throw new Error(
      `${file} is missing or damaged. It holds the keys to this folder's data; put back your copy of it.`,
      { cause },
    );
  }
}
