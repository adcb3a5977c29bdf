import { CodedError, type Config } from '#libs/foundation';
import type { Programs, SandboxDriver } from './driver.js';
import { BubblewrapDriver } from './drivers/bubblewrap.js';
import { ensureImage } from './drivers/docker-image.js';
import { UnconfinedDriver } from './drivers/unconfined.js';

// Docker's client is loaded only where it is used: it brings gRPC and SSH along, tens of megabytes in all.

export async function dockerAnswers(): Promise<boolean> {
  const { default: Docker } = await import('dockerode');
  return new Docker({ timeout: 3000 }).ping().then(
    () => true,
    () => false,
  );
}

/** Does what has to be done once before workers start. Resolves with the image that they should use, under Docker. */
export async function prepareSandboxes(
  config: Config,
  programs: Programs,
  progress: (line: string) => void,
): Promise<string | undefined> {
  if (config.sandbox.kind === 'bubblewrap') await new BubblewrapDriver(config, programs).check();
  if (config.sandbox.kind !== 'docker') return undefined;
  if (!(await dockerAnswers())) {
    throw new CodedError(
      'sandbox_unavailable',
      'No Docker engine answers. Start one, set DOCKER_HOST, or use --sandbox bubblewrap.',
    );
  }
  const { default: Docker } = await import('dockerode');
  const { image, baseImage } = config.sandbox;
  if (!image) return ensureImage(new Docker(), baseImage, programs, progress);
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
    case 'docker': {
      if (!config.sandbox.image)
        throw new CodedError('invalid_settings', 'A worker under Docker needs WORKMATE_SANDBOX_IMAGE.');
      const { DockerDriver } = await import('./drivers/docker.js');
      return new DockerDriver(config, config.sandbox.image);
    }
  }
}
