import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { packageFile } from '#libs/foundation';
import { Model, WireApiName } from './provider.entity.js';

export const Preset = z.object({
  slug: z.string(),
  title: z.string(),
  api: WireApiName,
  baseUrl: z.string(),
  models: z.array(Model),
});
export type Preset = z.infer<typeof Preset>;

/**
 * List prices in US dollars, from the models.dev catalogue in OpenCode 1.19.5.
 * Where a price rises past some size of context, the window here ends below that.
 */
export const PRESETS = z.array(Preset).parse(JSON.parse(readFileSync(packageFile('templates/providers.json'), 'utf8')));
