import { randomBytes } from 'node:crypto';
import { Logger } from '@nestjs/common';
import type { Place } from '../../driver.js';
import { type Manifests, nameOf } from './manifests.js';
import { type Namespace, unless } from './namespace.js';

/** What a tenant keeps in the cluster while it has no pod: the claim for its desks, and the key of its links. */
export class Holdings {
  private readonly logger = new Logger(Holdings.name);

  constructor(
    private readonly namespace: Namespace,
    private readonly manifests: Manifests,
  ) {}

  async hasClaim(tenantId: string): Promise<boolean> {
    const claim = await this.namespace.api.readNamespacedPersistentVolumeClaim(this.of(tenantId)).catch(unless(404));
    // One that waits for its first pod holds nothing.
    return claim?.status?.phase === 'Bound';
  }

  /** A claim grows with the plan where its storage class allows that, and never shrinks. */
  async ensureClaim(place: Place): Promise<void> {
    const { api, name: namespace } = this.namespace;
    const claim = await api.readNamespacedPersistentVolumeClaim(this.of(place.tenantId)).catch(unless(404));
    if (!claim) {
      const body = this.manifests.claim(place);
      await api.createNamespacedPersistentVolumeClaim({ namespace, body }).catch(unless(409));
      return;
    }
    const wanted = this.manifests.claimGigabytes(place.storageLimit ?? 0);
    if (!(Number(/^(\d+)Gi$/.exec(claim.spec?.resources?.requests?.storage ?? '')?.[1]) < wanted)) return;
    const body = [{ op: 'replace', path: '/spec/resources/requests/storage', value: `${wanted}Gi` }];
    await api
      .patchNamespacedPersistentVolumeClaim({ ...this.of(place.tenantId), body })
      .catch(unless())
      .catch(({ message: reason }: Error) =>
        this.logger.warn({ tenantId: place.tenantId, reason }, "a tenant's claim could not be grown to its plan"),
      );
  }

  async ensureKey(tenantId: string): Promise<Buffer> {
    const { api, name: namespace } = this.namespace;
    const body = {
      metadata: { name: nameOf(tenantId) },
      immutable: true,
      stringData: { key: randomBytes(32).toString('hex') },
    };
    const secret =
      (await api.readNamespacedSecret(this.of(tenantId)).catch(unless(404))) ??
      (await api.createNamespacedSecret({ namespace, body }).catch(unless(409)));
    return secret ? Buffer.from(atob(secret.data?.key ?? ''), 'hex') : this.ensureKey(tenantId);
  }

  async remove(tenantId: string): Promise<void> {
    const { api } = this.namespace;
    await api.deleteNamespacedSecret(this.of(tenantId)).catch(unless(404));
    await api.deleteNamespacedPersistentVolumeClaim(this.of(tenantId)).catch(unless(404));
    if (await api.readNamespacedPersistentVolumeClaim(this.of(tenantId)).catch(unless(404)))
      throw new Error("The tenant's claim is still being removed.");
  }

  private of(tenantId: string): { namespace: string; name: string } {
    return { namespace: this.namespace.name, name: nameOf(tenantId) };
  }
}
