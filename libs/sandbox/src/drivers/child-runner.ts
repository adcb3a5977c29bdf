import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Config } from '#libs/foundation';
import { Link } from '#libs/runner-protocol';
import type { Place, Sandbox } from '../driver.js';

/** Holds the tenant's desks, where they are folders on the host. */
export function desksFolder(config: Config, { tenantId }: Place): string {
  return join(config.dataFolder, 'tenants', tenantId, 'desks');
}

/** A runner that is this process's child, with the link on its stdio. It gets no variable but the PATH. */
export function startChildRunner(command: string, args: string[], path: string | undefined): Sandbox {
  const child = spawn(command, args, { cwd: '/', env: { PATH: path }, stdio: ['pipe', 'pipe', 'ignore'] });
  const stopped = new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
  const link = new Link(child.stdout, child.stdin);
  void stopped.then(() => link.close());
  // A runner that has stopped answering would not notice that its link has closed.
  void link.closed.then(() => setTimeout(() => child.kill('SIGKILL'), 2000).unref());
  return { link, stopped: () => stopped };
}
