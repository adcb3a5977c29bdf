import type { ConversationRepository, WorkspaceRepository } from '#libs/workspaces';

// `git bundle` takes only refs, and held work has none. A bundle is a list of commits, an empty line and a pack.
const SIGNATURE = '# v2 git bundle';

/** The whole history, which `git clone` takes. */
export async function* mainBundle(repository: WorkspaceRepository, main: string): AsyncGenerator<Buffer | string> {
  yield `${SIGNATURE}\n${main} HEAD\n${main} refs/heads/main\n\n`;
  yield* repository.pack(main, []) as AsyncIterable<Buffer>;
}

/** What a hold adds to `main`, for `git fetch` in a clone of that. */
export async function* heldBundle(
  repository: ConversationRepository,
  commit: string,
  main: string,
): AsyncGenerator<Buffer | string> {
  yield `${SIGNATURE}\n-${main} main\n${commit} refs/heads/held\n\n`;
  yield* repository.pack(commit, [main]) as AsyncIterable<Buffer>;
}
