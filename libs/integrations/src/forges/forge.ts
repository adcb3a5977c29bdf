import { type Outbound, Refusal, shorten } from '#libs/foundation';
import type { Upstream } from '#libs/workspaces';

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

/** The clients are loaded when first needed. */
export async function forgeApi(
  { forge, url }: Upstream,
  token: string,
  outbound: Outbound,
  signal: AbortSignal,
): Promise<ForgeApi> {
  const { origin, pathname } = new URL(url);
  const access: ForgeAccess = {
    origin,
    project: pathname.slice(1).replace(/\.git$/, ''),
    token,
    async fetch(address, { method, headers, body }) {
      const response = await outbound.fetch(address, { method, headers, body, signal });
      if (!response.ok) throw refusalOf(response.status, await response.text());
      return response as unknown as Response;
    },
  };
  return forge === 'github'
    ? (await import('./github.js')).gitHub(access)
    : (await import('./gitlab.js')).gitLab(access);
}

function refusalOf(status: number, said: string): Refusal {
  const advice = [401, 403, 404].includes(status)
    ? " An admin has to check that the workspace's token is valid, and may open pull requests."
    : '';
  return new Refusal('upstream', 'forge_refused', `The server answered ${status}: ${shorten(said, 300)}${advice}`);
}
