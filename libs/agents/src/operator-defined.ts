import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CodedError, slug } from '#libs/foundation';
import { launchOfCommand, Tier, WireApi } from '#libs/runtimes';
import type { Runtime } from './runtime.js';

const Traits = z.strictObject({
  apis: z.array(WireApi).min(1).default(WireApi.options),
  tiers: z.array(Tier).min(1).default(Tier.options),
  images: z.boolean().default(false),
  resident: z.boolean().default(true),
  instructions: z.literal('prompt').optional(),
  tenants: z.array(slug).optional(),
});
const ByCommand = Traits.extend({
  command: z.string().trim().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  editsByTools: z.boolean().default(false),
});
const ByAddress = Traits.extend({
  address: z
    .string()
    .trim()
    .overwrite((address) => address.replace(/^tcp:\/\//i, ''))
    .refine((address) => URL.parse(`tcp://${address}`)?.port, 'must be written HOST:PORT'),
  cwd: z.string().default('/'),
  tenants: z.array(slug, 'must list the companies that may use it, as it is outside their sandboxes').min(1),
});
type Definition = z.infer<typeof ByCommand | typeof ByAddress>;

/** Not as a union, whose complaint would name no field. */
function readDefinition(written: unknown): Definition {
  return (written instanceof Object && 'address' in written ? ByAddress : ByCommand).parse(written);
}

/** Each folder that holds a `runtime.json` is a runtime of that name. The folder is mounted read-only in every sandbox. */
export function readOperatorRuntimes(folder: string): Runtime[] {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => existsSync(join(folder, name, 'runtime.json')))
    : [];
  return names.map((name) => {
    const file = join(folder, name, 'runtime.json');
    try {
      if (!slug.safeParse(name).success) throw new Error('Its folder must be named with letters, digits, "-" and "_".');
      return runtimeOf(name, readDefinition(JSON.parse(new TextDecoder().decode(readFileSync(file)))));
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

function runtimeOf(folderName: string, definition: Definition): Runtime {
  const { apis, tiers, images, instructions, tenants, resident } = definition;
  const name = folderName.toLowerCase();
  const common = {
    name,
    title: name,
    apis,
    tiers,
    tenants,
    hidden: [],
    takesImages: images,
    isResident: resident,
    instructions,
  };
  if ('command' in definition)
    return {
      ...common,
      editsByTools: definition.editsByTools,
      launch: (context) => launchOfCommand(definition, context, `${context.runtimesFolder}/${folderName}`),
    };
  const { hostname, port } = new URL(`tcp://${definition.address}`);
  return {
    ...common,
    address: { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port), cwd: definition.cwd },
    isResident: false,
    isUnmetered: true,
    instructions: 'prompt',
    launch: () => ({ command: '', args: [], env: {}, remove: [], files: {} }),
  };
}
