import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CodedError, slug } from '#libs/foundation';
import { WireApiName } from '#libs/models';
import type { Runtime } from '../runtime.js';

const Definition = z.strictObject({
  command: z.string().trim().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  apis: z.array(WireApiName).min(1).default(WireApiName.options),
  images: z.boolean().default(false),
});

/** Each folder that holds a `runtime.json` is a runtime of that name. The folder is mounted read-only in every sandbox. */
export function readOperatorRuntimes(folder: string): Runtime[] {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => existsSync(join(folder, name, 'runtime.json')))
    : [];
  return names.map((name) => {
    const file = join(folder, name, 'runtime.json');
    try {
      if (!slug.safeParse(name).success) throw new Error('Its folder must be named with letters, digits, "-" and "_".');
      return runtimeOf(name, Definition.parse(JSON.parse(new TextDecoder().decode(readFileSync(file)))));
    } catch (cause) {
      const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : String(cause);
      throw new CodedError(
        'invalid_runtime',
        `${file} does not define a runtime (it must be JSON, in UTF-8):\n${problem}`,
        { cause },
      );
    }
  });
}

function runtimeOf(folderName: string, { command, args, env, apis, images }: z.infer<typeof Definition>): Runtime {
  return {
    name: folderName.toLowerCase(),
    apis,
    hidden: [],
    takesImages: images,
    launch({ gatewayUrl, token, model, approvedFolder, runtimesFolder }) {
      // Command lines can be read throughout a tenant's container, so the token is not among these.
      const open: Record<string, string> = {
        WORKMATE_GATEWAY_URL: gatewayUrl,
        WORKMATE_MODEL: model.id,
        WORKMATE_MODEL_API: model.api,
        WORKMATE_APPROVED: approvedFolder,
        WORKMATE_RUNTIME: `${runtimesFolder}/${folderName}`,
      };
      const all = { ...open, WORKMATE_TOKEN: token };
      return {
        command: expand(command, open),
        args: args.map((arg) => expand(arg, open)),
        env: { ...all, ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value, all)])) },
        remove: [],
        files: {},
      };
    },
  };
}

function expand(text: string, variables: Record<string, string>): string {
  return text.replace(/\$\{(WORKMATE_\w+)\}/g, (written, name: string) => variables[name] ?? written);
}
