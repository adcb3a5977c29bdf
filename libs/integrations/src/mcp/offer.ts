import type { Tier } from '#libs/agents';
import { sha256 } from '#libs/foundation';
import type { Integration, RemoteTool } from '../integration.js';
import { isPossible, judgeTool } from '../policy.js';

/** Providers take 64 characters, and runtimes put as much as `mcp__SERVER__` before a tool's name. */
const NAME_ROOM = 57;

/** A provider refuses a whole request for one tool whose name it cannot take. */
export function offeredName(slug: string, name: string): string {
  const room = NAME_ROOM - slug.length;
  if (name.length <= room && /^[\w-]+$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, '_').slice(0, room - 7)}_${sha256(name).slice(0, 6)}`;
}

/** What a bot is shown. The others are refused if it names them all the same. */
export function offeredTools(tier: Tier, integration: Integration): Omit<RemoteTool, 'policy' | 'isReadOnly'>[] {
  return integration.tools
    .filter((tool) => isPossible(judgeTool(tier, integration, tool)))
    .map(({ name, description, inputSchema }) => ({
      name: offeredName(integration.slug, name),
      description,
      inputSchema,
    }));
}
