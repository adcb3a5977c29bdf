import { spawn } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, stat, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { z } from 'zod';
import { CodedError, type Config, packageFile, sha256 } from '#libs/foundation';
import { HOST_KIT, type Programs, RUNNER_FILES, TOOLBOX_FILES } from '../driver.js';

const BuildMessage = z.object({
  stream: z.string().optional(),
  status: z.string().optional(),
  progress: z.string().optional(),
  error: z.string().optional(),
});

type Recipe = Pick<Config['sandbox'], 'baseImage' | 'hasToolbox'>;

/** Builds the sandbox image unless the engine has one made of the same parts. Resolves with its name. */
export function ensureImage(
  docker: Docker,
  recipe: Recipe,
  programs: Programs,
  progress: (line: string) => void,
): Promise<string> {
  // An installation with no way to Debian's packages still has to start.
  return buildImage(docker, recipe, programs, progress).catch(async (error: unknown) => {
    if (!recipe.hasToolbox) throw error;
    const image = await buildImage(docker, { ...recipe, hasToolbox: false }, programs, progress);
    progress(
      'WARNING: bots have no Python toolbox, as it could not be installed. Each start tries again, unless WORKMATE_TOOLBOX is false.',
    );
    return image;
  });
}

async function buildImage(
  docker: Docker,
  { baseImage: base, hasToolbox }: Recipe,
  programs: Programs,
  progress: (line: string) => void,
): Promise<string> {
  const buildargs = { BASE: base, TOOLBOX: String(hasToolbox) };
  const scripts = { Dockerfile: packageFile('deploy/images/sandbox.Dockerfile'), ...TOOLBOX_FILES, ...RUNNER_FILES };
  const parts = await Promise.all([
    ...Object.values(scripts).map((file) => readFile(file, 'utf8')),
    ...Object.entries(programs).map(async ([name, file]) => `${name} ${(await stat(file)).size}`),
    readFile(packageFile('package.json'), 'utf8'),
  ]);
  const tag = `workmate-sandbox:${sha256([...Object.values(buildargs), ...parts].join('\0')).slice(0, 12)}`;
  if ((await docker.listImages({ filters: { reference: [tag] } })).length > 0) return tag;

  progress(`Building the sandbox image ${tag} from ${base}`);
  const context = await mkdtemp(join(tmpdir(), 'workmate-image-'));
  try {
    // Here the operator's runtimes are mounted, so that they can change without a new image.
    for (const folder of ['bin', 'runtimes']) await mkdir(join(context, folder));
    for (const [name, file] of Object.entries({ ...scripts, agents: HOST_KIT }))
      await symlink(file, join(context, name));
    for (const [name, file] of Object.entries(programs)) await symlink(file, join(context, 'bin', name));
    const tar = spawn('tar', ['-ch', '--mode=a+rX', '-C', context, '.'], { stdio: ['ignore', 'pipe', 'inherit'] });
    const build = await docker.buildImage(tar.stdout, { t: tag, buildargs, forcerm: true });
    await follow(docker, build, progress);
    return tag;
  } catch (cause) {
    throw new CodedError(
      'image_build_failed',
      `The sandbox image could not be built from ${base}: ${cause instanceof Error ? cause.message : String(cause)}\n` +
        'Name a base that the engine can get in WORKMATE_SANDBOX_BASE_IMAGE, or start with --sandbox bubblewrap.',
      { cause },
    );
  } finally {
    await rm(context, { recursive: true, force: true });
  }
}

function follow(docker: Docker, build: NodeJS.ReadableStream, progress: (line: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    docker.modem.followProgress(
      build,
      (error) => (error ? reject(error) : resolve()),
      (raw: unknown) => {
        const message = BuildMessage.parse(raw);
        const line = (message.stream ?? message.status)?.trim();
        if (message.error) reject(new Error(message.error));
        else if (line && !message.progress) progress(`  ${line}`);
      },
    );
  });
}
