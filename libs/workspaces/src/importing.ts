import { join } from 'node:path';
import { Refusal } from '#libs/foundation';
import type { Remote, RemoteAccess } from './remote.js';
import type { Forge } from './upstream/upstream.js';
import { MOST_PATHS, type WorkspaceRepository } from './workspace-repository.js';

export interface Origin extends RemoteAccess {
  /** Without it, the origin's default branch. */
  branch?: string | undefined;
  /** With it the workspace follows the origin, and the password is stored. */
  forge?: Forge | undefined;
}

/** Makes one branch of another repository, with its history, the `main` of an empty one. */
export async function importInto(repository: WorkspaceRepository, remote: Remote, branch?: string): Promise<void> {
  const { git } = repository;
  const refspec = `${branch ? `refs/heads/${branch}` : 'HEAD'}:refs/heads/main`;
  await remote.fetch({ git, objects: join(git.folder, 'objects') }, refspec);
  await refuseTooManyPaths(repository, await repository.main());
}

export async function refuseTooManyPaths({ git }: Pick<WorkspaceRepository, 'git'>, commit: string): Promise<void> {
  let count = 0;
  for await (const chunk of git.stream(['ls-tree', '-r', '-t', '-z', commit]) as AsyncIterable<Buffer>)
    if ((count += chunk.filter((byte) => byte === 0).length) > MOST_PATHS)
      throw new Refusal(
        'too_large',
        'import_too_large',
        `url: a workspace can have ${MOST_PATHS} files and folders, and this repository has more.`,
      );
}
