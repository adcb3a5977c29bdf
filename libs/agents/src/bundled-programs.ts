import { createRequire } from 'node:module';
import { CodedError } from '#libs/foundation';
import { KNOWN_PROFILES } from '#libs/runtimes';
import type { Programs } from '#libs/sandbox';

/** The programs of the agents that come with Workmate. Each is looked for when it is needed, as the server image has none. */
export function bundledPrograms(): Programs {
  const programs: Programs = {};
  for (const { title, bundle: { binary } = {} } of KNOWN_PROFILES) {
    if (!binary) continue;
    const own = binary.packageFor(process.arch);
    const get = (): string => {
      try {
        const bringer = createRequire(import.meta.url).resolve(`${binary.from}/package.json`);
        return createRequire(bringer).resolve(`${own}/bin/${binary.name}`);
      } catch (cause) {
        const message = `${title} is not installed for this machine (${own}). Workmate needs Linux, and npm's optional packages.`;
        throw new CodedError('runtime_missing', message, { cause });
      }
    };
    Object.defineProperty(programs, binary.name, { enumerable: true, get });
  }
  return programs;
}
