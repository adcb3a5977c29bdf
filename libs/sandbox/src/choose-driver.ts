import { CodedError, type Config, type SandboxKind } from '#libs/foundation';
import type { Programs, SandboxDriver } from './driver.js';
import { BubblewrapDriver } from './drivers/bubblewrap.js';
import type { KubernetesDriver } from './drivers/kubernetes/driver.js';
import { ensureImage } from './drivers/docker-image.js';
import { UnconfinedDriver } from './drivers/unconfined.js';

// The clients of Docker and Kubernetes are loaded only where they are used: each takes tens of megabytes.

export async function dockerAnswers(): Promise<boolean> {
  const { default: Docker } = await import('dockerode');
  return new Docker({ timeout: 3000 }).ping().then(
    () => true,
    () => false,
  );
}

/** What `auto` stands for on this machine. */
export async function bestSandbox(): Promise<SandboxKind> {
  return (await dockerAnswers()) ? 'docker' : 'bubblewrap';
}

/** Such a sandbox has no image, so agents use the machine's own programs. */
export function runsOnHost(kind: SandboxKind | undefined): boolean {
  return kind === 'bubblewrap' || kind === 'none';
}

/** Does what has to be done once before workers start. Resolves with the image that they should use, under Docker. */
export async function prepareSandboxes(
  config: Config,
  programs: Programs,
  progress: (line: string) => void,
): Promise<string | undefined> {
  if (config.sandbox.kind === 'bubblewrap') await new BubblewrapDriver(config, programs).check();
  if (config.sandbox.kind === 'kubernetes') await checkCluster(config);
  if (config.sandbox.kind !== 'docker') return undefined;
  if (!(await dockerAnswers())) {
    throw new CodedError(
      'sandbox_unavailable',
      'No Docker engine answers. Start one, set DOCKER_HOST, or use --sandbox bubblewrap.',
    );
  }
  const { default: Docker } = await import('dockerode');
  const { image } = config.sandbox;
  if (!image) return ensureImage(new Docker(), config.sandbox, programs, progress);
  await new Docker()
    .getImage(image)
    .inspect()
    .catch((cause: unknown) => {
      throw new CodedError(
        'sandbox_unavailable',
        `The engine has no image "${image}", which WORKMATE_SANDBOX_IMAGE names. Pull it first.`,
        { cause },
      );
    });
  return image;
}

export async function createDriver(config: Config, programs: Programs): Promise<SandboxDriver> {
  switch (config.sandbox.kind) {
    case 'bubblewrap':
      return new BubblewrapDriver(config, programs);
    case 'none':
      return new UnconfinedDriver(config, programs);
    case 'kubernetes':
      return (await kubernetesDriver(config)).keepWatch();
    case 'docker': {
      const { DockerDriver } = await import('./drivers/docker.js');
      return new DockerDriver(config, imageOf(config));
    }
  }
}

function imageOf({ sandbox }: Config): string {
  if (sandbox.image) return sandbox.image;
  throw new CodedError('invalid_settings', `A worker with the sandbox "${sandbox.kind}" needs WORKMATE_SANDBOX_IMAGE.`);
}

async function kubernetesDriver(config: Config): Promise<KubernetesDriver> {
  const { KubernetesDriver } = await import('./drivers/kubernetes/driver.js');
  return new KubernetesDriver(config, imageOf(config));
}

async function checkCluster(config: Config): Promise<void> {
  try {
    await (await kubernetesDriver(config)).check();
  } catch (cause) {
    if (cause instanceof CodedError || !(cause instanceof Error)) throw cause;
    const message = `Sandboxes cannot be made in the namespace "${config.kubernetes.namespace}". ${cause.message}`;
    throw new CodedError('sandbox_unavailable', message, { cause });
  }
}
