import { z } from 'zod';

const Absent = z.object({ statusCode: z.literal(404) });

function unlessAbsent(error: unknown): void {
  if (!Absent.safeParse(error).success) throw error;
}

/** Removes a tenant's container and its volume. It fails while the engine is still removing the container, and can be tried again. */
export async function removeFromDocker(tenantId: string): Promise<void> {
  const { default: Docker } = await import('dockerode');
  const docker = new Docker();
  const name = `workmate-${tenantId}`;
  await docker.getContainer(name).remove({ force: true }).catch(unlessAbsent);
  await docker.getVolume(name).remove().catch(unlessAbsent);
}
