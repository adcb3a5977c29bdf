import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config, Refusal } from '#libs/foundation';
import type { WireApiName } from '#libs/models';
import { hostRuntimesFolder, type Programs } from '#libs/sandbox';
import type { Runtime } from './runtime.js';
import { openCode, openCodeProgram } from './runtimes/opencode.js';
import { readOperatorRuntimes } from './runtimes/operator-defined.js';

export const DEFAULT_RUNTIME = openCode.name;

/** The agents that come with Workmate. Each is looked for when it is needed, as the server image has none. */
export function bundledPrograms(): Programs {
  return {
    get opencode(): string {
      return openCodeProgram();
    },
  };
}

@Injectable()
export class Runtimes {
  readonly installed: Runtime[];

  constructor(@Inject(CONFIG) config: Config) {
    this.installed = [openCode, ...readOperatorRuntimes(hostRuntimesFolder(config))];
  }

  find(name: string, api: WireApiName): Runtime {
    const runtime = this.installed.findLast((candidate) => candidate.name === name);
    if (!runtime) {
      const names = this.installed.map((candidate) => candidate.name).join(', ');
      throw new Refusal(
        'invalid',
        'runtime_unknown',
        `The runtime "${name}" is not installed here. These are: ${names}.`,
      );
    }
    if (runtime.apis.includes(api)) return runtime;
    throw new Refusal(
      'invalid',
      'runtime_mismatch',
      `The runtime "${name}" speaks ${runtime.apis.join(' or ')}, but the model's provider speaks ${api}.`,
    );
  }
}
