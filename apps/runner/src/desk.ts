import { globSync } from 'node:fs';
import { chmod, chown, mkdir, stat } from 'node:fs/promises';
import type { Http2Session, ServerHttp2Stream } from 'node:http2';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import {
  type Args,
  emptyFolder,
  GatewayPort,
  type Launch,
  LOCAL_SERVERS_FOLDER,
  type Result,
  RunnerError,
  type RunnerOptions,
  unpackApproved,
} from '#libs/runner-protocol';
import { AgentProcess } from './agent-process.js';
import { Checkout } from './checkout.js';
import { Files } from './files.js';
import { Processes } from './processes.js';

const LOCAL_SERVERS = globSync('*', { cwd: LOCAL_SERVERS_FOLDER }).filter((name) => /^[\w-]{1,24}$/.test(name));

// A link in place of a folder would lead the removal elsewhere, which matters on a person's machine.
// Each program that it starts delays the agent, so the shell tests first whether one is needed.
const PREPARE_LAUNCH = `
  cd "$DESK" && chmod u+rwx home
  while [ "$1" != -- ]; do
    [ ! -L "\${1%/*}" ] || rm "./\${1%/*}" || exit
    if [ -L "$1" ]; then rm "./$1" || exit
    elif [ -e "$1" ] || [ ! -x "\${1%/*}" ]; then chmod -R u+rwx "$1" 2>/dev/null; rm -rf "./$1" || exit; fi; shift
  done; shift
  mkdir -p "$TMPDIR"
  folder_for() { [ -d "\${1%/*}" ] || mkdir -p "\${1%/*}"; }
  while [ "$1" != -- ]; do folder_for "./$1" && ln -s "$2" "./$1" || exit; shift 2; done; shift
  while [ $# -gt 0 ]; do
    folder_for "./$1" && printf %s "$2" >"./$1" || exit
    case $2 in '#!'*) chmod u+x "./$1" ;; esac; shift 2
  done`;

const WIPE = `cd "$DESK" && chmod -R u+rwX home checkout 2>/dev/null; find "$DESK/home" "$DESK/checkout" -mindepth 1 -delete`;

/** One conversation's place: its folders, its processes and its port. One turn has it at a time. */
export class Desk {
  readonly port = new GatewayPort();
  readonly checkout: Checkout;
  readonly files: Files;
  fence = 0;
  /** The link of the turn that has the desk. */
  holder: Http2Session | undefined;
  warmAgent: string | null = null;
  lastUsed = Date.now();
  private readonly folder: string;
  private readonly processes: Processes;
  private agent: AgentProcess | undefined;
  /** No agent or job has been started in this turn. */
  private isAgentWarm = false;
  private maxFileBytes: number | undefined;
  private runtimePids: ReadonlySet<number> = new Set();
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: RunnerOptions,
    conversationId: string,
    private readonly uid: number,
  ) {
    this.folder = join(options.root, conversationId);
    this.processes = new Processes(options, uid, this.folder);
    this.checkout = new Checkout(this.processes);
    this.files = new Files(this.processes);
  }

  begin({ fence, maxFileBytes, hidden, isAhead }: Args<'begin'>, link: Http2Session): Promise<Result<'begin'>> {
    const wasTaken = this.holder !== undefined;
    if (isAhead ? fence < this.fence || wasTaken || this.agent?.isRunning : fence <= this.fence)
      throw new RunnerError('stale_fence', 'A newer turn has had this conversation.');
    [this.fence, this.holder] = [fence, link];
    return this.inOrder(async () => {
      // A process keeps the limits that it was started with.
      const isUsable = !wasTaken && this.agent?.isRunning && maxFileBytes === this.maxFileBytes;
      const warmAgent = isUsable ? this.warmAgent : null;
      [this.warmAgent, this.isAgentWarm, this.maxFileBytes] = [null, warmAgent !== null, maxFileBytes];
      this.port.pause();
      this.processes.setExpendable(warmAgent ? this.runtimePids : new Set(), false);
      if (!warmAgent) {
        await this.stopAll();
        await this.makeFolders();
      }
      return {
        folder: this.folder,
        gatewayPort: await this.port.open(),
        localServers: LOCAL_SERVERS,
        ownFolder: this.options.ownFolder,
        checkout: await this.checkout.take(hidden),
        warmAgent,
      };
    }, wasTaken);
  }

  async approve(archive: Readable): Promise<Result<'approve'>> {
    await unpackApproved(join(this.folder, 'approved'), archive);
    return {};
  }

  async attach(launch: Launch | undefined, stream: ServerHttp2Stream): Promise<Result<'agent'>> {
    const agent = await this.inOrder(async () => (launch ? this.start(launch) : this.agent));
    if (!agent) throw new RunnerError('command_failed', 'No agent is running.');
    return agent.attach(stream);
  }

  markRuntime(): Promise<Result<'ready'>> {
    this.runtimePids = new Set(this.processes.list());
    return Promise.resolve({});
  }

  inspect({ base, stopAgent, hasOnlyTalked }: Args<'inspect'>): Promise<Result<'inspect'>> {
    return this.inOrder(async () => {
      await (stopAgent ? this.stopAll() : this.processes.killAll(this.runtimePids));
      const isUntouched = hasOnlyTalked === true && this.isAgentWarm;
      return { changed: !this.options.ownFolder && (await this.checkout.differsFrom(base, isUntouched)) };
    }, stopAgent);
  }

  end(warmAgent: string | null): Promise<Result<'end'>> {
    if (this.holder) this.lastUsed = Date.now();
    [this.holder, this.warmAgent] = [undefined, warmAgent];
    return this.inOrder(async () => {
      this.agent?.detach();
      if (warmAgent) {
        this.port.pause();
        await this.processes.killAll(this.runtimePids);
      } else {
        this.port.close();
        await this.stopAll();
      }
      return {};
    }, !warmAgent);
  }

  leaveStarting({ launch, warmAgent }: Args<'leaveStarting'>): Promise<Result<'leaveStarting'>> {
    [this.holder, this.warmAgent, this.lastUsed] = [undefined, warmAgent, Date.now()];
    return this.inOrder(async () => {
      await this.start(launch);
      return this.markRuntime();
    });
  }

  async wipe(): Promise<Result<'wipe'>> {
    if (this.holder) return { wiped: false };
    this.warmAgent = null;
    return this.inOrder(async () => {
      await this.stopAll();
      await this.makeFolders();
      // Taking the checkout ends what is known of its files.
      await this.checkout.take();
      await this.processes.run(WIPE, [], { isSlow: true });
      // Where it is mounted read-only, the host empties it.
      if (this.options.walls !== 'namespace') await emptyFolder(join(this.folder, 'approved'));
      return { wiped: true };
    });
  }

  /** For an idle desk, while another one works. */
  giveWay(): void {
    this.processes.setExpendable(this.runtimePids, true);
  }

  private async start(launch: Launch): Promise<AgentProcess> {
    const { remove, links = {}, files } = launch;
    await this.stopAll();
    const lists = [[...remove, ...Object.keys(links)], Object.entries(links).flat(), Object.entries(files).flat()];
    await this.processes.run(PREPARE_LAUNCH, lists.flatMap((list) => ['--', ...list]).slice(1));
    this.agent = new AgentProcess(this.processes.startAgent(launch, this.maxFileBytes));
    return this.agent;
  }

  private async stopAll(): Promise<void> {
    [this.agent, this.isAgentWarm, this.runtimePids] = [undefined, false, new Set()];
    await this.processes.killAll(this.runtimePids);
  }

  /** The agent owns `home` and `checkout`, but not the folder above them, so it can plant nothing in a parent of its own. */
  private async makeFolders(): Promise<void> {
    const { uid } = this;
    const folders = [
      ['', 0, 0o750],
      ['approved', 0, 0o750],
      ['home', uid, 0o700],
      ['checkout', uid, 0o700],
    ] as const;
    for (const [name, owner, mode] of folders) {
      const path = join(this.folder, name);
      await mkdir(path, { recursive: true });
      if (this.options.walls !== 'uid' || (await stat(path)).gid === uid) continue;
      await chmod(path, mode);
      await chown(path, owner, uid);
    }
  }

  /** `killFirst` does not wait its turn, as what is ahead may be a script that hangs. */
  private inOrder<Value>(change: () => Promise<Value>, killFirst = false): Promise<Value> {
    const changed = Promise.all([this.lastChange, killFirst && this.processes.killAll(new Set())]).then(change);
    this.lastChange = changed.catch(() => undefined);
    return changed;
  }
}
