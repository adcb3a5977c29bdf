import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import type { Config } from '#libs/foundation';
import { Link } from '#libs/runner-protocol';
import type { Place, Sandbox } from '../driver.js';

const logger = new Logger('Sandboxes');

/** Holds the tenant's desks, where they are folders on the host. */
export function desksFolder(config: Config, { tenantId }: Pick<Place, 'tenantId'>): string {
  return join(config.dataFolder, 'tenants', tenantId, 'desks');
}

/** A runner that is this process's child, with the link on its stdio. It gets no variable but the PATH. */
export function startChildRunner(command: string, args: string[], path: string | undefined): Sandbox {
  const child = spawn(command, args, { cwd: '/', env: { PATH: path }, stdio: ['pipe', 'pipe', 'pipe'] });
  const stopped = new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
  // Its first words are bubblewrap's or Node's, and say why a start failed.
  child.stderr.once('data', (bytes: Buffer) =>
    logger.warn({ said: bytes.toString('utf8', 0, 500) }, 'a runner complained'),
  );
  const link = new Link(child.stdout, child.stdin);
  void stopped.then(() => link.close());
  // A runner that has stopped answering would not notice that its link has closed.
  void link.closed.then(() => setTimeout(() => child.kill('SIGKILL'), 2000).unref());
  return { link, stopped: () => stopped };
}
