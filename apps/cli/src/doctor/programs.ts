import { BUBBLEWRAP, findProgram, GIT, isOnPath, postgresql, RIPGREP } from '#launcher/programs.js';
import { failure, fine, type Result, warning } from '#libs/custody';
import type { SandboxKind } from '#libs/foundation';
import { runsOnHost } from '#libs/sandbox';
import { isFetched } from '../start/toolbox.js';

const ALWAYS_NEEDED = ['tar', 'rm', 'chmod', 'timeout', 'sync'];

/** It also puts those that a start has fetched on the PATH, for the checks that follow. */
export function checkPrograms(sandbox: SandboxKind | undefined, postgresVersion: string | undefined): Result[] {
  const runsAgentsHere = runsOnHost(sandbox);
  const fetched = [
    GIT,
    ...(postgresVersion ? [postgresql(postgresVersion)] : []),
    ...(sandbox === 'bubblewrap' ? [BUBBLEWRAP] : []),
    ...(runsAgentsHere ? [RIPGREP] : []),
  ];
  const common = [
    ...ALWAYS_NEEDED,
    ...(postgresVersion || runsAgentsHere ? ['setpriv'] : []),
    ...(runsAgentsHere ? ['prlimit'] : []),
  ];
  const failures = [
    ...fetched
      .filter((program) => !findProgram(program))
      .map(({ title, major, minimum, debian }) =>
        failure(
          `${title} ${major ?? `${minimum} or newer`} is missing.`,
          `Install it (on Debian: apt-get install ${debian}), or let "workmate start" fetch it.`,
        ),
      ),
    ...common
      .filter((command) => !isOnPath(command))
      .map((command) => failure(`${command} is not on the PATH.`, 'Install tar, coreutils and util-linux.')),
  ];
  const names = [`Node.js ${process.versions.node}`, ...fetched.map(({ title }) => title), ...common];
  return failures.length > 0 ? failures : [fine(`Found ${names.join(', ')}.`)];
}

export function checkToolbox(folder: string | undefined): Result[] {
  if (!folder || isFetched(folder)) return [];
  const remedy = 'A start fetches it in a few minutes, if micromamba is on the PATH; see docs/toolbox.md.';
  return [warning(`The bots' Python toolbox has not been fetched into ${folder}.`, remedy)];
}
