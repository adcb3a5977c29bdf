import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

/**
 * @typedef {object} Program
 * @property {string} title
 * @property {string} command the file to look for
 * @property {string} minimum the oldest version that will do
 * @property {string} [major] the only major version that will do
 * @property {string} [conda] its specification on conda-forge
 * @property {string} [debian] its Debian package, where Debian's is new enough
 * @property {string} [versionsIn] where Debian keeps it off the PATH, a folder per version
 */

/** @type {Program} */
export const NODE = { title: 'Node.js', command: 'node', minimum: '24.15', conda: 'nodejs=24' };
/** @type {Program} `merge-tree --write-tree` came with 2.38. */
export const GIT = { title: 'git', command: 'git', minimum: '2.38', conda: 'git', debian: 'git' };
/** @type {Program} */
export const RIPGREP = { title: 'ripgrep', command: 'rg', minimum: '13', conda: 'ripgrep', debian: 'ripgrep' };
/** @type {Program} `--disable-userns` came with 0.8. */
export const BUBBLEWRAP = {
  title: 'bubblewrap',
  command: 'bwrap',
  minimum: '0.8',
  conda: 'bubblewrap',
  debian: 'bubblewrap',
};

/**
 * @param {string} [major] the version that existing data was made by
 * @returns {Program}
 */
export function postgresql(major) {
  return {
    title: 'PostgreSQL',
    command: 'initdb',
    minimum: major ?? '15',
    major,
    conda: `postgresql=${major ?? '18'}`,
    debian: major ? `postgresql-${major}` : 'postgresql',
    versionsIn: '/usr/lib/postgresql',
  };
}

const INSTALL_MICROMAMBA = 'bash <(curl -L https://micro.mamba.pm/install.sh)';

/** No package's script runs. The first two would be inherited from `npm install --global` and `npm run --silent`. */
export const NPM_FLAGS =
  '--global=false --loglevel=error --ignore-scripts --include=optional --no-audit --no-fund'.split(' ');

export const isRoot = process.getuid?.() === 0;

/** Root's home is closed to the unprivileged users that PostgreSQL and the agents run as. */
export function stateFolder() {
  if (process.env.WORKMATE_HOME) return resolve(process.env.WORKMATE_HOME);
  return isRoot ? '/var/lib/workmate' : join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'workmate');
}

/**
 * Finds a program, fetching it if the machine lacks it, and puts it first on the PATH.
 * @param {Program} program
 * @returns {string} the folder that holds it
 */
export function ensureProgram(program) {
  const folder = findProgram(program) ?? (fetchProgram(program, prefixOf(program)) ? findProgram(program) : undefined);
  if (!folder) {
    // Where the system's own is too old, its package manager has nothing better.
    const isTooOld = isOnPath(program.command);
    const command =
      program.debian && !isTooOld
        ? `sudo apt-get install ${program.debian}`
        : `${INSTALL_MICROMAMBA}, and start again in a new shell`;
    const wanted = `${program.title} ${program.major ?? `${program.minimum} or newer`}`;
    throw new Error(
      `Workmate needs ${wanted}, and could not fetch it${isTooOld ? ' (the one on the PATH will not do)' : ''}. Run: ${command}`,
    );
  }
  return folder;
}

/**
 * The same, but it fetches nothing.
 * @param {Program} program
 * @returns {string | undefined}
 */
export function findProgram(program) {
  const folder = find(program, prefixOf(program));
  if (folder && foldersWith(program.command, pathFolders())[0] !== folder) putFirstOnPath(folder);
  return folder;
}

/** @param {string} command */
export function isOnPath(command) {
  return foldersWith(command, pathFolders()).length > 0;
}

export function findConda() {
  return ['micromamba', 'mamba', 'conda'].find(isOnPath);
}

/** @param {Program} program */
function prefixOf(program) {
  return join(stateFolder(), 'tools', program.conda?.replace('=', '-') ?? program.command);
}

/** @param {string} folder */
export function putFirstOnPath(folder) {
  process.env.PATH = [folder, ...pathFolders().filter((other) => other !== folder)].join(delimiter);
}

/**
 * @param {string} version
 * @param {string} minimum
 */
export function isAtLeast(version, minimum) {
  return version.localeCompare(minimum, 'en', { numeric: true }) >= 0;
}

function pathFolders() {
  return (process.env.PATH ?? '').split(delimiter).filter(Boolean);
}

/**
 * @param {string} command
 * @param {string[]} folders
 */
function foldersWith(command, folders) {
  return folders.filter((folder) => existsSync(join(folder, command)));
}

/**
 * @param {Program} program
 * @param {string} prefix
 */
function find({ command, minimum, major, versionsIn }, prefix) {
  const versions =
    versionsIn && existsSync(versionsIn) ? readdirSync(versionsIn).map((name) => join(versionsIn, name, 'bin')) : [];
  const folder = foldersWith(command, [...pathFolders(), ...versions.reverse(), join(prefix, 'bin')]).find(
    (candidate) => {
      const version = /\d+\.\d+/.exec(
        spawnSync(join(candidate, command), ['--version'], { encoding: 'utf8' }).stdout ?? '',
      )?.[0];
      return version !== undefined && isAtLeast(version, minimum) && (!major || version.startsWith(`${major}.`));
    },
  );
  // A suite of programs lies where its files really are, not beside a link to one of them.
  return folder && versionsIn ? dirname(realpathSync(join(folder, command))) : folder;
}

/**
 * conda-forge comes first because it needs no root and changes nothing outside the state folder.
 * @param {Program} program
 * @param {string} prefix
 */
function fetchProgram(program, prefix) {
  const conda = findConda();
  if (conda && program.conda) {
    console.error(`Fetching ${program.title} from conda-forge into ${prefix}`);
    mkdirSync(dirname(prefix), { recursive: true });
    const args = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', program.conda];
    // It fills a screen for each program, and with --quiet it gives no cause for a failure.
    if (succeeds(conda, args, undefined, { isQuiet: true })) return true;
  }
  if (!isRoot || !program.debian || !isOnPath('apt-get')) return false;
  console.error(`Installing ${program.title} with apt-get`);
  // A machine that has just started is often installing its own updates.
  const install = ['install', '-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=600', program.debian];
  return succeeds('apt-get', ['update']) && succeeds('apt-get', install);
}

/**
 * Shows the program's progress on standard error, which leaves standard output to the command that was asked for.
 * @param {string} command
 * @param {string[]} args
 * @param {string} [cwd]
 * @param {{ isQuiet?: boolean }} [options] to show it only after a failure
 */
export function succeeds(command, args, cwd, { isQuiet = false } = {}) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const to = isQuiet ? 'pipe' : 2;
  const { status, signal, output } = spawnSync(command, args, {
    cwd,
    env,
    stdio: ['ignore', to, to],
    maxBuffer: Infinity,
  });
  if (isQuiet && status !== 0) console.error(output?.join(''));
  if (signal || status === 130) throw new Error(`"${command}" was interrupted.`);
  return status === 0;
}
