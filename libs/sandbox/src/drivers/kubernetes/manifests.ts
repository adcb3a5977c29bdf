import type { V1Container, V1PersistentVolumeClaim, V1Pod, V1PodSpec } from '@kubernetes/client-node';
import { type Config, sha256 } from '#libs/foundation';
import { LINK_KEY_VARIABLE } from '#libs/runner-protocol';
import { MEASURE_SECONDS, measureCommand } from '../../desk-sizes.js';
import { INSIDE, type Place } from '../../driver.js';
import { containerPlan, OVERHEAD_MB, RUNNER_CAPABILITIES } from '../container-plan.js';

export const RUNNER_PORT = 7421;
export const SPEC_HASH = 'workmate/spec';
export const ROLE = 'workmate/role';
const TENANT = 'workmate/tenant';
/** The limit is measured periodically, so a tenant has to get past it before the disk is full. */
const CLAIM_HEADROOM = 1.25;

export const nameOf = (tenantId: string): string => `workmate-${tenantId}`;
export const podNameOf = ({ tenantId, scratchId }: Place): string =>
  scratchId ? `scratch-${scratchId}` : nameOf(tenantId);
export const allOf = (tenantId: string): string => `${TENANT}=${tenantId}`;

/** What Workmate puts into the sandboxes' namespace. Every pod meets the Pod Security Standard "baseline". */
export class Manifests {
  constructor(
    private readonly config: Config,
    private readonly image: string,
  ) {}

  claimGigabytes(storageLimit = this.config.storage.limitMb * 2 ** 20): number {
    return Math.ceil((storageLimit * CLAIM_HEADROOM) / 2 ** 30);
  }

  claim({ tenantId, storageLimit }: Place): V1PersistentVolumeClaim {
    return {
      metadata: { name: nameOf(tenantId), labels: { [TENANT]: tenantId } },
      spec: {
        accessModes: ['ReadWriteOnce'],
        storageClassName: this.config.kubernetes.storageClass,
        resources: { requests: { storage: `${this.claimGigabytes(storageLimit)}Gi` } },
      },
    };
  }

  sandbox(place: Place): V1Pod {
    const name = nameOf(place.tenantId);
    const { runner, memoryMb } = containerPlan(this.config, place);
    const { cpus, turnMemoryMb } = this.config.sandbox;
    const spec = this.spec(
      {
        image: place.image ?? this.image,
        command: ['node', `${INSIDE.kit}/runner.mjs`, JSON.stringify({ ...runner, port: RUNNER_PORT })],
        env: [{ name: LINK_KEY_VARIABLE, valueFrom: { secretKeyRef: { name, key: 'key' } } }],
        ports: [{ name: 'link', containerPort: RUNNER_PORT }],
        resources: {
          // Most tenants run one turn at a time, and wait for the model during most of it.
          requests: { cpu: '100m', memory: `${OVERHEAD_MB + Math.ceil(turnMemoryMb / 2)}Mi` },
          limits: { cpu: `${Math.round(cpus * 1000)}m`, memory: `${memoryMb}Mi` },
        },
        volumeMounts: [
          { name: 'desks', mountPath: INSIDE.desks },
          { name: 'tmp', mountPath: '/tmp' },
        ],
      },
      RUNNER_CAPABILITIES,
      {
        // The pod's pause process becomes PID 1, and reaps what agents leave.
        shareProcessNamespace: true,
        volumes: [
          place.scratchId
            ? { name: 'desks', emptyDir: { sizeLimit: `${this.claimGigabytes(place.storageLimit)}Gi` } }
            : { name: 'desks', persistentVolumeClaim: { claimName: name } },
          { name: 'tmp', emptyDir: { medium: 'Memory', sizeLimit: '64Mi' } },
        ],
      },
    );
    const labels = { [ROLE]: 'sandbox', [TENANT]: place.tenantId };
    return {
      metadata: { name: podNameOf(place), labels, annotations: { [SPEC_HASH]: sha256(JSON.stringify(spec)) } },
      spec,
    };
  }

  /** It can read what an agent has closed. A claim is mounted on one node at a time, so it goes where the sandbox is. */
  measurer(tenantId: string, nodeName: string | undefined): V1Pod {
    const container = {
      // What `du` says of vanished files would be mixed into the log.
      command: ['sh', '-c', 'exec "$@" 2>/dev/null', 'sh', ...measureCommand(INSIDE.desks)],
      volumeMounts: [{ name: 'desks', mountPath: INSIDE.desks, readOnly: true }],
    };
    return {
      metadata: { generateName: 'measure-', labels: { [ROLE]: 'measure', [TENANT]: tenantId } },
      spec: this.spec(container, ['DAC_OVERRIDE'], {
        nodeName,
        activeDeadlineSeconds: MEASURE_SECONDS,
        volumes: [{ name: 'desks', persistentVolumeClaim: { claimName: nameOf(tenantId) } }],
      }),
    };
  }

  /** The same runtime and nodes as a sandbox, so that it meets the same network. */
  canary(command: string[]): V1Pod {
    return {
      metadata: { generateName: 'canary-', labels: { [ROLE]: 'canary' } },
      spec: this.spec({ command }, [], { activeDeadlineSeconds: MEASURE_SECONDS }),
    };
  }

  private spec(container: Partial<V1Container>, capabilities: string[], rest: Partial<V1PodSpec>): V1PodSpec {
    const { imagePullPolicy, ...placement } = this.config.kubernetes.pod;
    return {
      ...placement,
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 5,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostname: 'sandbox',
      containers: [
        {
          name: 'sandbox',
          image: this.image,
          imagePullPolicy,
          terminationMessagePolicy: 'FallbackToLogsOnError',
          resources: { requests: { cpu: '10m', memory: '32Mi' }, limits: { cpu: '1', memory: `${OVERHEAD_MB}Mi` } },
          securityContext: {
            runAsUser: 0,
            runAsGroup: 0,
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            seccompProfile: { type: 'RuntimeDefault' },
            capabilities: { drop: ['ALL'], add: capabilities },
          },
          ...container,
        },
      ],
      ...rest,
    };
  }
}
