import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromRoot } from '#launcher/checkout.js';
import { Link, quiet, type RunnerOptions } from '#libs/runner-protocol';
import type { Choice } from './options.js';

const KIT = fromRoot('dist/sandbox');
const INSIDE = { kit: '/opt/workmate', socket: '/run/workmate/runner.sock' };
const IDLE_MS = 600_000;
const MOST_AGENTS = 4;

interface Running {
  child: ChildProcess;
  ended: Promise<unknown>;
  isGone: boolean;
  link(): Promise<Link | undefined>;
}

/** The same runner that sandboxes have, on this machine or in a container on it. It is started when needed, and leaves when idle. */
export class LocalRunner {
  readonly kitFolder: string;
  private running: Running | undefined;

  constructor(
    private readonly choice: Choice,
    private readonly desks: string,
  ) {
    this.kitFolder = join(choice.image ? INSIDE.kit : KIT, 'agents');
    mkdirSync(desks, { recursive: true, mode: 0o700 });
  }

  async link(): Promise<Link> {
    if (this.running?.isGone !== false)
      this.running = this.choice.image ? this.inContainer(this.choice.image) : this.asChild();
    for (const running = this.running; !running.isGone; await sleep(50)) {
      const link = await running.link();
      if (link) return link;
    }
    throw new Error(
      this.choice.image
        ? `The container could not be started. Check that Docker runs, and that the image ${this.choice.image} has Node 24.`
        : 'The runner could not be started.',
    );
  }

  async stop(): Promise<void> {
    this.running?.child.kill();
    await this.running?.ended;
  }

  private optionsWith(socket: string): string {
    const options: RunnerOptions = {
      root: this.desks,
      walls: 'none',
      socket,
      ownFolder: this.choice.folder,
      idleMs: IDLE_MS,
      maxAgents: MOST_AGENTS,
    };
    return JSON.stringify(options);
  }

  private asChild(): Running {
    // A socket's path has to be short.
    const folder = mkdtempSync(join(tmpdir(), 'workmate-'));
    const path = join(folder, 'runner');
    const running = started(process.execPath, [join(KIT, 'runner.mjs'), this.optionsWith(path)], async () => {
      const socket = quiet(connect(path));
      return once(socket, 'connect').then(
        () => new Link(socket, socket),
        () => undefined,
      );
    });
    void running.ended.then(() => rmSync(folder, { recursive: true, force: true }));
    return running;
  }

  private inContainer(image: string): Running {
    const name = `workmate-connector-${randomUUID()}`;
    const [uid, gid] = [process.getuid?.(), process.getgid?.()];
    const walls = [
      ...`--rm --init --name ${name} --user ${uid}:${gid} --network none --read-only`.split(' '),
      ...'--cap-drop ALL --security-opt no-new-privileges --pids-limit 1024 --tmpfs /tmp:exec'.split(' '),
      `--tmpfs=/run/workmate:uid=${uid},gid=${gid}`,
      `--volume=${KIT}:${INSIDE.kit}:ro`,
      ...[this.desks, this.choice.folder].flatMap((folder) => (folder ? ['--volume', `${folder}:${folder}`] : [])),
    ];
    const runner = ['--entrypoint', 'node', image, `${INSIDE.kit}/runner.mjs`, this.optionsWith(INSIDE.socket)];
    return started('docker', ['run', ...walls, ...runner], async () => {
      const bridge = ['exec', '--interactive', name, 'node', `${INSIDE.kit}/bridge.mjs`, INSIDE.socket];
      const { stdout, stdin } = quiet(spawn('docker', bridge, { stdio: ['pipe', 'pipe', 'ignore'] }));
      const link = new Link(stdout, stdin);
      return link.ping().then(
        () => link,
        () => undefined,
      );
    });
  }
}

function started(command: string, args: string[], link: Running['link']): Running {
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  const running: Running = { child, ended: ended.then(() => (running.isGone = true)), isGone: false, link };
  return running;
}
