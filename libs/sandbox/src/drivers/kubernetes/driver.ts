import { randomUUID } from 'node:crypto';
import type { V1Pod } from '@kubernetes/client-node';
import { Logger } from '@nestjs/common';
import { CodedError, type Config } from '#libs/foundation';
import { dialKeyed, Link } from '#libs/runner-protocol';
import { MEASURE_SECONDS, readSizes } from '../../desk-sizes.js';
import { INSIDE, type Place, type Sandbox, type SandboxDriver } from '../../driver.js';
import { Canary } from './canary.js';
import { Holdings } from './holdings.js';
import { allOf, Manifests, nameOf, podNameOf, ROLE, RUNNER_PORT, SPEC_HASH } from './manifests.js';
import { hasEnded, Namespace, obstacleOf, pause } from './namespace.js';

/** Enough for a new node, and for pulling the image to it. */
const START_MS = 240_000;
const TIDY_EVERY_MS = 30_000;
/** A runner listens within a second of its container's start. */
const REFUSALS = 60;

interface Start {
  giveUpAt: number;
  /** The uids of the pods that have failed meanwhile. The first may be from long ago. */
  crashed: Set<string | undefined>;
}

/** One pod and one claim for each tenant, with a uid for each conversation. Any number of workers can share it. */
export class KubernetesDriver implements SandboxDriver {
  readonly patienceMs = START_MS + 10_000;
  private readonly logger = new Logger(KubernetesDriver.name);
  private readonly namespace: Namespace;
  private readonly manifests: Manifests;
  private readonly holdings: Holdings;
  private readonly canary: Canary;

  constructor(
    private readonly config: Config,
    image: string,
  ) {
    if (!config.kubernetes.apiUrl && !config.kubernetes.acceptsUnenforcedPolicy)
      throw new CodedError(
        'invalid_settings',
        "Set WORKMATE_KUBERNETES_API_URL to the API's address within the cluster. A canary pod checks that sandboxes cannot reach it.",
      );
    this.namespace = new Namespace(config.kubernetes.namespace);
    this.manifests = new Manifests(config, image);
    this.holdings = new Holdings(this.namespace, this.manifests);
    this.canary = new Canary(config.kubernetes, this.namespace, this.manifests);
  }

  /** Asks the cluster whether it would take a sandbox, and changes nothing. */
  async check(): Promise<void> {
    const missing = await this.namespace.missingRights();
    if (missing.length > 0) throw new Error(`This account may not ${missing.join(', ')}.`);
    const place = { tenantId: randomUUID(), conversationId: '', concurrentTurns: this.config.turns.perTenant };
    await this.namespace.addPod(this.manifests.sandbox(place), 'All');
  }

  /** For as long as the worker lives. A runner ends by itself when it is idle, but its pod stays until someone deletes it. */
  keepWatch(): this {
    if (this.config.kubernetes.apiUrl) void this.canary.look();
    setInterval(() => void this.tidy(), TIDY_EVERY_MS).unref();
    return this;
  }

  vet(): Promise<void> {
    return this.canary.vet();
  }

  keyOf({ tenantId }: Place): string {
    return tenantId;
  }

  async open(place: Place): Promise<Sandbox> {
    const [key] = await Promise.all([this.holdings.ensureKey(place.tenantId), this.holdings.ensureClaim(place)]);
    const wanted = this.manifests.sandbox(place);
    const start = { giveUpAt: Date.now() + START_MS, crashed: new Set<string | undefined>() };
    let [refusals, mayReplace] = [0, true];
    for (let look = 0; ; await pause(look++)) {
      const pod = await this.running(wanted, start);
      if (!pod) continue;
      const socket = await dialKeyed(pod.status?.podIP ?? '', RUNNER_PORT, key).catch((cause: Error) => {
        if (++refusals > REFUSALS || Date.now() > start.giveUpAt)
          throw new Error(`The pod ${pod.metadata?.name} runs, but this worker cannot reach it: ${cause.message}`);
      });
      if (!socket) continue;
      const sandbox = { link: new Link(socket, socket), stopped: () => this.removed(pod) };
      if (!mayReplace || !isOutdated(pod, wanted) || !(await retires(sandbox.link))) return sandbox;
      mayReplace = false;
      sandbox.link.close();
      await this.namespace.removePod(pod);
    }
  }

  async measure(tenantId: string): Promise<Map<string, number>> {
    if (!(await this.holdings.hasClaim(tenantId))) return new Map();
    const nodeName = (await this.namespace.pod(nameOf(tenantId)))?.spec?.nodeName;
    const measurer = this.manifests.measurer(tenantId, nodeName);
    return readSizes(await this.namespace.runToEnd(measurer, MEASURE_SECONDS * 1000), INSIDE.desks);
  }

  async discard(place: Place): Promise<void> {
    const pod = await this.namespace.pod(podNameOf(place));
    if (pod) await this.removed(pod);
  }

  async remove(tenantId: string): Promise<void> {
    await this.namespace.removePods(allOf(tenantId));
    await this.holdings.remove(tenantId);
  }

  /** One step towards a running pod. Other workers may be taking the same ones. */
  private async running(wanted: V1Pod, { giveUpAt, crashed }: Start): Promise<V1Pod | undefined> {
    const pod = await this.namespace.pod(wanted.metadata?.name ?? '');
    if (!pod) return this.namespace.addPod(wanted).then(() => undefined);
    const isLeaving = pod.metadata?.deletionTimestamp !== undefined;
    if (!isLeaving && pod.status?.phase === 'Running') return pod;
    const { reason, isHopeless } = obstacleOf(pod);
    const isStale = hasEnded(pod) || (isHopeless && isOutdated(pod, wanted));
    if (pod.status?.phase === 'Failed') crashed.add(pod.metadata?.uid);
    const isTooLate = Date.now() > giveUpAt || crashed.size > 2;
    if (!isLeaving && (isStale || isHopeless || isTooLate)) await this.namespace.removePod(pod);
    if (isTooLate || (isHopeless && !isStale && !isLeaving)) throw new Error(reason);
    return undefined;
  }

  /** For a pod whose runner has agreed to end. */
  private async removed(pod: V1Pod): Promise<void> {
    await this.namespace.removePod(pod);
    for (let look = 0; look < 100; await pause(look++))
      if ((await this.namespace.pod(pod.metadata?.name ?? ''))?.metadata?.uid !== pod.metadata?.uid) return;
  }

  private async tidy(): Promise<void> {
    await this.namespace
      .endedPods(ROLE)
      .then(async (pods) => {
        // What a measurer or a canary has printed is still to be read, unless its worker has died.
        const isSpent = ({ metadata }: V1Pod): boolean =>
          metadata?.labels?.[ROLE] === 'sandbox' ||
          Date.now() - Number(metadata?.creationTimestamp) > 2 * MEASURE_SECONDS * 1000;
        for (const pod of pods.filter(isSpent)) await this.namespace.removePod(pod);
      })
      .catch(({ message: reason }: Error) => this.logger.warn({ reason }, 'ended pods could not be removed'));
  }
}

/** It was made for another image or another plan. */
function isOutdated(pod: V1Pod, wanted: V1Pod): boolean {
  return pod.metadata?.annotations?.[SPEC_HASH] !== wanted.metadata?.annotations?.[SPEC_HASH];
}

/** A runner agrees only while it has no turn. */
async function retires(link: Link): Promise<boolean> {
  return (await link.call('retire', {}, AbortSignal.timeout(5000))).retired;
}
