import { type Outbound, Refusal, shorten } from '#libs/foundation';
import type { Upstream } from '#libs/workspaces';
import type { ForgeAccess, ForgeApi } from './forge.js';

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
