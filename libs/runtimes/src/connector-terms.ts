import { z } from 'zod';
import { type AgentCommand, launchOfCommand } from './by-command.js';
import { knownProfile, withOwnLogin } from './known.js';
import type { Profile } from './profile.js';
import { Tier, WireApi } from './terms.js';

const line = z.string().regex(/^[^\p{C}]{1,200}$/u);

/** What a connector's owner has chosen on their machine. The server can only take note of it. */
export const Description = z.object({
  machine: line,
  agent: line.describe("A runtime's name, or the program of any other agent"),
  isKnown: z.boolean().describe('Whether `agent` is one of the runtimes'),
  tier: Tier.describe('The widest that it works at'),
  asks: z.boolean().describe('Whether the agent asks before it acts'),
  login: z.enum(['own', 'gateway']),
  place: z.enum(['workspace', 'folder']),
  isContained: z.boolean(),
});
export type Description = z.infer<typeof Description>;

/** All the say that a server has in how a connector starts its agent. These end up in settings, so their letters are few. */
export const Order = z.object({
  token: z.string().regex(/^[\w-]{1,100}$/),
  tier: Tier,
  servers: z.array(z.string().regex(/^[a-z0-9-]{1,63}$/)).max(200),
  model: z.object({
    id: z.string().regex(/^\w[\w.:/@+-]{0,199}$/),
    api: WireApi,
    contextTokens: z.int().positive(),
    maxOutputTokens: z.int().positive(),
    images: z.boolean().optional(),
  }),
});
export type Order = z.infer<typeof Order>;

/** Both ends work by it. Only the connector knows `command`, for an agent that is none of the runtimes. */
export function profileOf({ agent, isKnown, asks, login }: Description, command: AgentCommand): Profile {
  const known = isKnown ? knownProfile(agent) : undefined;
  if (known) return login === 'own' ? withOwnLogin(known) : known;
  return {
    name: agent,
    title: agent,
    apis: WireApi.options,
    tiers: asks ? Tier.options : ['auto'],
    hidden: [],
    takesImages: false,
    instructions: 'prompt',
    launch: (context) => ({ ...launchOfCommand(command, context), isOwners: login === 'own' }),
  };
}
