import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ConversationRepository } from './conversation-repository.js';
import { WorkspaceRepository } from './workspace-repository.js';

const MAIN = 'main.git';
const CONVERSATIONS = 'conversations';
const ALTERNATES = 'objects/info/alternates';

/** One step of a copy, at a path inside the workspace's folder. A `file` may be gone by the time that it is read. */
export type CopyStep = { file: string } | { folder: string } | { file: string; content: string };

export function workspacesFolder(dataFolder: string, tenantId: string): string {
  return join(dataFolder, 'tenants', tenantId, 'workspaces');
}

export async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return [];
  });
}

/** A workspace's folder: its own repository, and those of its conversations. */
export class StoredWorkspace {
  readonly folder: string;
  readonly repository: WorkspaceRepository;

  constructor(dataFolder: string, tenantId: string, workspaceId: string) {
    this.folder = join(workspacesFolder(dataFolder, tenantId), workspaceId);
    this.repository = new WorkspaceRepository(join(this.folder, MAIN));
  }

  repositoryOf(conversationId: string): ConversationRepository {
    return new ConversationRepository(join(this.folder, CONVERSATIONS, `${conversationId}.git`), this.repository);
  }

  /**
   * Copies it while it is in use, with `main` at the given commit. Held work has no refs, so every object is taken. Packing
   * moves objects only one way: from a conversation's or the workspace's loose ones into the workspace's packs. So if each
   * step is done before the next is asked for, an object that was there at the start is found in one of them.
   */
  async *copy(main: string, conversationIds: ReadonlySet<string>): AsyncGenerator<CopyStep> {
    for (const name of await namesIn(join(this.folder, CONVERSATIONS))) {
      const repository = join(CONVERSATIONS, name);
      // It is written last, so without it the repository is still being made.
      const alternates = await stat(join(this.folder, repository, ALTERNATES)).catch((error: NodeJS.ErrnoException) =>
        error.code === 'ENOENT' ? undefined : Promise.reject(error),
      );
      if (!conversationIds.has(name.replace(/\.git$/, '')) || !alternates?.size) continue;
      yield { file: join(repository, ALTERNATES) };
      yield* this.copyRepository(repository);
    }
    yield* this.copyRepository(MAIN);
    yield { file: join(MAIN, 'refs/heads/main'), content: `${main}\n` };
  }

  private async *copyRepository(repository: string): AsyncGenerator<CopyStep> {
    const matching = async (folder: string, pattern: RegExp): Promise<string[]> =>
      (await namesIn(join(this.folder, folder))).filter((name) => pattern.test(name)).map((name) => join(folder, name));
    yield { folder: join(repository, 'refs/heads') };
    for (const name of ['HEAD', 'config']) yield { file: join(repository, name) };
    for (const folder of await matching(join(repository, 'objects'), /^[0-9a-f]{2}$/))
      for (const file of await matching(folder, /^[0-9a-f]{38}$/)) yield { file };

    // Until there is no new one, as a `git gc` by hand replaces them. A pack is whole once it has its index.
    for (const copied = new Set<string>(); ;) {
      const indexes = new Set(await matching(join(repository, 'objects/pack'), /^pack-\w+\.idx$/)).difference(copied);
      if (indexes.size === 0) return;
      for (const index of indexes) {
        yield { file: index.replace(/idx$/, 'pack') };
        yield { file: index };
        copied.add(index);
      }
    }
  }
}
