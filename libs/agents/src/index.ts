export { AgentClient, type Image, type SessionPlace } from './agent-client.js';
export { AgentsModule } from './agents.module.js';
export { type Act, actOf } from './permissions/act.js';
export { DEFAULT_SAFE_COMMANDS, SafeCommand } from './permissions/safe-commands.js';
export type { Runtime } from './runtime.js';
export { bundledPrograms, DEFAULT_RUNTIME, Runtimes } from './runtimes.js';
export { judge, Tier } from './tiers.js';
export type { Elicitation } from './elicitation.js';
export { openCodePackage } from './runtimes/opencode.js';
