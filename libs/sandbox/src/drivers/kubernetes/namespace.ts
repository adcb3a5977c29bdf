import { setTimeout as sleep } from 'node:timers/promises';
import { ApiException, AuthorizationV1Api, CoreV1Api, KubeConfig, type V1Pod } from '@kubernetes/client-node';
import { z } from 'zod';
import { parseJson } from '#libs/foundation';

/** All that a worker may do, and only in the sandboxes' namespace. The chart's Role grants the same. */
export const RIGHTS = {
  pods: ['get', 'list', 'create', 'delete', 'deletecollection'],
  'pods/log': ['get'],
  persistentvolumeclaims: ['get', 'create', 'patch', 'delete'],
  secrets: ['get', 'create', 'delete'],
};

/** Waiting does not help against these. */
const HOPELESS = /^(ErrImageNeverPull|ImagePullBackOff|InvalidImageName|CreateContainerError|RunContainerError)$/;
const Status = z.object({ message: z.string() });

/** For `catch`: these statuses give undefined. Any other is put in the cluster's own words. */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ApiException)) throw error;
    if (statuses.includes(error.code)) return undefined;
    const said = Status.safeParse(parseJson(String(error.body))).data?.message;
    throw new Error(`Kubernetes answered ${error.code}: ${said ?? 'no reason given'}`, { cause: error });
  };
}

export const hasEnded = (pod: V1Pod): boolean => pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';

/** Why a pod is not running yet. */
export function obstacleOf({ metadata, status }: V1Pod): { reason: string; isHopeless: boolean } {
  const { waiting, terminated } = status?.containerStatuses?.[0]?.state ?? {};
  const { reason, message } =
    waiting ?? terminated ?? status?.conditions?.find((condition) => condition.status === 'False') ?? {};
  const why = metadata?.deletionTimestamp ? 'it is being deleted' : [reason, message].filter(Boolean).join(': ');
  return { reason: `The pod ${metadata?.name} does not start: ${why}`, isHopeless: HOPELESS.test(reason ?? '') };
}

/** Quick at first, as most pods are up within a second or two. */
export const pause = (look: number): Promise<void> => sleep(Math.min(50 + 10 * look, 1000));

/** The sandboxes' namespace, reached with the pod's service account or with KUBECONFIG. */
export class Namespace {
  readonly api: CoreV1Api;
  private readonly access = new KubeConfig();

  constructor(readonly name: string) {
    this.access.loadFromDefault();
    // With no configuration at all, the client makes one up for a server on localhost.
    if (this.access.getCurrentContext() === 'loaded-context')
      throw new Error('No cluster is set up. Run in a pod, or set KUBECONFIG.');
    this.api = this.access.makeApiClient(CoreV1Api);
  }

  async missingRights(): Promise<string[]> {
    const reviews = this.access.makeApiClient(AuthorizationV1Api);
    const wanted = Object.entries(RIGHTS).flatMap(([kind, verbs]) => verbs.map((verb) => ({ kind, verb })));
    const missing = wanted.map(async ({ kind, verb }) => {
      const [resource, subresource] = kind.split('/');
      const spec = { resourceAttributes: { namespace: this.name, resource, subresource, verb } };
      const review = await reviews.createSelfSubjectAccessReview({ body: { spec } }).catch(unless());
      return review?.status?.allowed ? [] : [`${verb} ${kind}`];
    });
    return (await Promise.all(missing)).flat();
  }

  pod(name: string): Promise<V1Pod | undefined> {
    return this.api.readNamespacedPod({ namespace: this.name, name }).catch(unless(404));
  }

  /** Undefined if there is one of that name. With `dryRun`, it only passes the cluster's checks. */
  addPod(body: V1Pod, dryRun?: 'All'): Promise<V1Pod | undefined> {
    return this.api.createNamespacedPod({ namespace: this.name, body, dryRun }).catch(unless(409));
  }

  /** This very pod, and not one that has taken its name since. */
  async removePod({ metadata: { name = '', uid } = {} }: V1Pod): Promise<void> {
    await this.api
      .deleteNamespacedPod({ namespace: this.name, name, body: { preconditions: { uid } } })
      .catch(unless(404, 409));
  }

  async endedPods(labelSelector: string): Promise<V1Pod[]> {
    const fieldSelector = 'status.phase!=Pending,status.phase!=Running,status.phase!=Unknown';
    const list = await this.api
      .listNamespacedPod({ namespace: this.name, labelSelector, fieldSelector })
      .catch(unless());
    return list?.items ?? [];
  }

  async removePods(labelSelector: string): Promise<void> {
    await this.api.deleteCollectionNamespacedPod({ namespace: this.name, labelSelector }).catch(unless());
  }

  /** Resolves with what it printed. */
  async runToEnd(manifest: V1Pod, patienceMs: number): Promise<string> {
    const giveUpAt = Date.now() + patienceMs;
    const created = await this.addPod(manifest);
    const name = created?.metadata?.name;
    if (!name) throw new Error('Kubernetes gave the pod no name.');
    try {
      for (let look = 20; ; await pause((look += 5))) {
        const pod = await this.pod(name);
        if (!pod) throw new Error(`The pod ${name} was deleted.`);
        if (hasEnded(pod))
          return (await this.api.readNamespacedPodLog({ namespace: this.name, name }).catch(unless())) ?? '';
        const { reason, isHopeless } = obstacleOf(pod);
        if (isHopeless || Date.now() > giveUpAt) throw new Error(reason);
      }
    } finally {
      await this.removePod(created);
    }
  }
}
