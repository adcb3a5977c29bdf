import { existsSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import Docker from 'dockerode';
import { z } from 'zod';
import type { Config } from '#libs/foundation';
import { Link } from '#libs/runner-protocol';
import { MEASURE_SECONDS, measureCommand, readSizes } from '../desk-sizes.js';
import { removeFromDocker } from '../docker-removal.js';
import { hostRuntimesFolder, INSIDE, type Place, type Sandbox, type SandboxDriver } from '../driver.js';
import { containerPlan, OVERHEAD_MB, RUNNER_CAPABILITIES } from './container-plan.js';

const SOCKET = '/run/workmate/runner.sock';
const MB = 2 ** 20;
const PIDS_PER_AGENT = 256;
/** A busy engine takes seconds to remove a container. */
const REMOVAL_MS = 20_000;
const OWN_IMAGE = 'workmate.image';

const WALLS: Docker.HostConfig = {
  AutoRemove: true,
  NetworkMode: 'none',
  IpcMode: 'private',
  ReadonlyRootfs: true,
  LogConfig: { Type: 'none', Config: {} },
  CapDrop: ['ALL'],
  SecurityOpt: ['no-new-privileges'],
};

const EngineError = z.object({ statusCode: z.number() });

const nameOf = ({ tenantId, scratchId }: Place): string =>
  scratchId ? `workmate-scratch-${scratchId}` : `workmate-${tenantId}`;

function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return statuses.includes(EngineError.safeParse(error).data?.statusCode ?? 0);
}

function removalOf(container: Docker.Container): Promise<unknown> {
  return container.wait({ condition: 'removed', abortSignal: AbortSignal.timeout(REMOVAL_MS) }).catch(() => undefined);
}

/** One container for each tenant, with a uid for each conversation. Any number of workers can share it. */
export class DockerDriver implements SandboxDriver {
  readonly remove = removeFromDocker;
  private readonly docker = new Docker();

  constructor(
    private readonly config: Config,
    private readonly image: string,
  ) {}

  keyOf({ tenantId }: Place): string {
    return tenantId;
  }

  async open(place: Place): Promise<Sandbox> {
    const giveUpAt = Date.now() + 2 * REMOVAL_MS;
    for (let [mayReplace, hasDied] = [true, false]; ;) {
      const container = await this.ensureMade(place);
      try {
        const sandbox = await this.connect(container);
        if (!mayReplace || !(await this.makesWay(container, sandbox, place))) return sandbox;
        mayReplace = false;
        sandbox.link.close();
        await sandbox.stopped();
      } catch (error) {
        // Another worker is making the container, or the engine is removing one whose runner has just exited.
        const isInFlux = hasStatus(error, 404, 409);
        if (Date.now() > giveUpAt || (hasDied && !isInFlux)) throw error;
        hasDied ||= !isInFlux;
        // For a while the engine takes a dead container for running, and another try would meet the same one.
        await (isInFlux ? sleep(100) : removalOf(container));
      }
    }
  }

  async discard(place: Place): Promise<void> {
    await this.docker
      .getContainer(nameOf(place))
      .remove({ force: true, v: true })
      .catch((error: unknown) => {
        if (!hasStatus(error, 404, 409)) throw error;
      });
  }

  /** In a container of its own, which can read what an agent has closed, and is outside the tenant's limits. */
  async measure(tenantId: string): Promise<Map<string, number>> {
    const volume = `workmate-${tenantId}`;
    // Mounting a volume would make it.
    const { Volumes } = await this.docker.listVolumes({ filters: { name: [volume] } });
    if (!Volumes?.some(({ Name }) => Name === volume)) return new Map();
    const container = await this.docker.createContainer({
      Image: this.image,
      User: '0:0',
      Entrypoint: ['timeout'],
      Cmd: [String(MEASURE_SECONDS), ...measureCommand(INSIDE.desks)],
      Labels: { 'workmate.measures': tenantId },
      HostConfig: {
        ...WALLS,
        CapAdd: ['DAC_READ_SEARCH'],
        Memory: OVERHEAD_MB * MB,
        Mounts: [{ Type: 'volume', Source: volume, Target: INSIDE.desks, ReadOnly: true }],
      },
    });
    try {
      const output = this.outputOf(await container.attach({ stream: true, stdout: true }));
      const [listing] = await Promise.all([text(output), container.start()]);
      return readSizes(listing, INSIDE.desks);
    } catch (error) {
      await container.remove({ force: true }).catch(() => undefined);
      throw error;
    }
  }

  /** One that was made of another image ends, unless it has a turn. */
  private async makesWay(container: Docker.Container, { link }: Sandbox, { image }: Place): Promise<boolean> {
    const labels = await container.inspect().then(
      ({ Config }) => Config.Labels,
      () => undefined,
    );
    if (image === undefined || !labels || (labels[OWN_IMAGE] || null) === image) return false;
    return (await link.call('retire', {}, AbortSignal.timeout(5000))).retired;
  }

  private outputOf(raw: NodeJS.ReadWriteStream): PassThrough {
    const output = new PassThrough();
    // This does not end its outputs.
    this.docker.modem.demuxStream(raw, output, new PassThrough().resume());
    for (const event of ['end', 'close', 'error']) raw.on(event, () => output.end());
    return output;
  }

  private ensureMade(place: Place): Promise<Docker.Container> {
    const name = nameOf(place);
    return this.docker.createContainer({ name, ...this.settings(place) }).catch((error: unknown) => {
      if (hasStatus(error, 409)) return this.docker.getContainer(name);
      throw error;
    });
  }

  /** Starts the container if need be, and resolves once its runner has answered. */
  private async connect(container: Docker.Container): Promise<Sandbox> {
    await container.start().catch((error: unknown) => {
      if (!hasStatus(error, 304)) throw error;
    });
    const exec = await container.exec({
      Cmd: ['node', `${INSIDE.kit}/bridge.mjs`, SOCKET],
      AttachStdin: true,
      AttachStdout: true,
      AttachStderr: true,
    });
    const raw = await exec.start({ hijack: true, stdin: true });
    const link = new Link(this.outputOf(raw), raw);
    await link.ping();
    return { link, stopped: () => removalOf(container) };
  }

  private settings(place: Place): Docker.ContainerCreateOptions {
    const { tenantId } = place;
    const { runner, memoryMb } = containerPlan(this.config, place);
    const memory = memoryMb * MB;
    const runtimes = hostRuntimesFolder(this.config);
    return {
      Image: place.image ?? this.image,
      User: '0:0',
      Entrypoint: ['node'],
      Cmd: [`${INSIDE.kit}/runner.mjs`, JSON.stringify({ ...runner, socket: SOCKET })],
      Labels: { 'workmate.tenant': tenantId, [OWN_IMAGE]: place.image ?? '' },
      HostConfig: {
        ...WALLS,
        Init: true,
        CapAdd: RUNNER_CAPABILITIES,
        Memory: memory,
        MemorySwap: memory,
        NanoCpus: Math.round(this.config.sandbox.cpus * 1e9),
        PidsLimit: (runner.maxAgents + 1) * PIDS_PER_AGENT,
        Ulimits: [
          { Name: 'nofile', Soft: 4096, Hard: 4096 },
          { Name: 'core', Soft: 0, Hard: 0 },
        ],
        Tmpfs: { '/tmp': 'rw,exec,nosuid,nodev,size=64m,mode=1777', '/run/workmate': 'size=1m,mode=700' },
        Mounts: [
          // One with no name goes with its container.
          { Type: 'volume', Source: place.scratchId ? '' : nameOf(place), Target: INSIDE.desks },
          ...(!this.config.sandbox.imageRuntimes && existsSync(runtimes)
            ? [{ Type: 'bind', Source: runtimes, Target: INSIDE.runtimes, ReadOnly: true } as const]
            : []),
        ],
      },
    };
  }
}
