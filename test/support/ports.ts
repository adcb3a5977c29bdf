import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** The first of `count` free ports in a row. */
export async function freePorts(count = 1): Promise<number> {
  const first = createServer().listen(0, '127.0.0.1');
  await once(first, 'listening');
  const { port } = first.address() as AddressInfo;
  const rest = Array.from({ length: count - 1 }, (_, place) => createServer().listen(port + place + 1, '127.0.0.1'));
  const tries = await Promise.allSettled(rest.map((server) => once(server, 'listening')));
  await Promise.all([first, ...rest].map((server) => new Promise((closed) => server.close(closed))));
  return tries.every(({ status }) => status === 'fulfilled') ? port : freePorts(count);
}
