import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The node's address, at which pods reach the stand-ins. */
export const NODE = '10.244.0.1';
/** Where installations on the node itself have their sandboxes. */
export const CONTRACT_NAMESPACE = 'contract-sandboxes';
export const TAG = 'test';
export const IMAGES = {
  server: `localhost/workmate-server:${TAG}`,
  sandbox: `localhost/workmate-sandbox:${TAG}`,
  postgresql: `localhost/postgresql:${TAG}`,
};

/** Resolves with what it prints. It never blocks, as the stand-ins live in this process. */
export async function program(command: string, args: string[], input = '') {
  const running = promisify(execFile)(command, args, { maxBuffer: 2 ** 28 });
  running.child.stdin?.on('error', () => undefined).end(input);
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout.trim();
}

export const kubectl = (namespace: string, ...args: string[]) => program('kubectl', ['-n', namespace, ...args]);

export async function list(namespace: string, kind: string, selector = '') {
  return JSON.parse(await kubectl(namespace, 'get', kind, '-l', selector, '-o', 'json')).items;
}

export const nameOf = (object): string => object.metadata.name;
