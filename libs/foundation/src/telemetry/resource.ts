import { readFileSync } from 'node:fs';
import {
  defaultResource,
  detectResources,
  envDetector,
  hostDetector,
  type Resource,
  resourceFromAttributes,
  serviceInstanceIdDetector,
} from '@opentelemetry/resources';
import { z } from 'zod';
import { packageFile } from '../package-files.js';

const Manifest = z.object({ version: z.string() });

/** Who is reporting. The operator's variables have the last word. */
export async function resourceOf(app: string): Promise<Resource> {
  const { version } = Manifest.parse(JSON.parse(readFileSync(packageFile('package.json'), 'utf8')));
  const own = { 'service.name': `workmate-${app}`, 'service.version': version, 'process.pid': process.pid };
  const resource = defaultResource()
    .merge(resourceFromAttributes(own))
    .merge(detectResources({ detectors: [serviceInstanceIdDetector, hostDetector, envDetector] }));
  await resource.waitForAsyncAttributes?.();
  return resource;
}
