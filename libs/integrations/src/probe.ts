import { type Outbound, Refusal } from '#libs/foundation';
import { unreachable } from '#libs/gateway';
import { type Credential, withParameter } from './credential.js';
import { destinationOf, type Integration, type RemoteTool } from './integration.js';
import { RemoteServer } from './mcp/remote-server.js';

const PATIENCE_MS = 20_000;

export async function fetchTools(
  integration: Pick<Integration, 'url'>,
  credential: Credential,
  outbound: Outbound,
): Promise<Omit<RemoteTool, 'policy'>[]> {
  const server = await RemoteServer.connect(integration, credential, outbound);
  return server.tools().finally(() => server.close());
}

/** Resolves with the status of a GET of the base address. Many APIs have nothing there, so only a 401 counts as failure. */
export async function knock(
  integration: Pick<Integration, 'url'>,
  credential: Credential,
  outbound: Outbound,
): Promise<number> {
  const { status, body } = await outbound
    .fetch(withParameter(integration.url, credential), {
      headers: credential.headers,
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
    .catch((error: unknown) => Promise.reject(unreachable(destinationOf(integration), error)));
  await body?.cancel().catch(() => undefined);
  if (status !== 401) return status;
  throw new Refusal('upstream', 'secret_refused', 'The server refused the credentials. An admin has to check them.');
}
