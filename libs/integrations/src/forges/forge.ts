export interface PullRequest {
  number: number;
  url: string;
  isOpen: boolean;
}

export interface Description {
  title: string;
  body: string;
}

/** One repository's pull requests, or merge requests. Each method throws a Refusal. */
export interface ForgeApi {
  /** The newest one from a branch. */
  find(branch: string): Promise<PullRequest | undefined>;
  open(branch: string, base: string, description: Description): Promise<PullRequest>;
  describe(number: number, description: Description): Promise<PullRequest>;
}

export interface ForgeAccess {
  origin: string;
  /** As in `acme/shop`. */
  project: string;
  token: string;
  /** It resolves only with a success. */
  fetch: (url: string, init: { method?: string; headers?: Record<string, string>; body?: string }) => Promise<Response>;
}
