import type { Launch } from '#libs/runner-protocol';
import type { LaunchContext } from './profile.js';

export interface AgentCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** For an agent that Workmate knows nothing of. It learns where it is from variables, which its command can use too. */
export function launchOfCommand(
  { command, args, env }: AgentCommand,
  context: LaunchContext,
  ownFolder?: string,
): Launch {
  // Command lines can be read throughout a tenant's container, so the token is not among these.
  const open: Record<string, string> = {
    WORKMATE_GATEWAY_URL: context.gatewayUrl,
    WORKMATE_MODEL: context.model.id,
    WORKMATE_MODEL_API: context.model.api,
    WORKMATE_TIER: context.tier,
    WORKMATE_APPROVED: context.approvedFolder,
    ...(ownFolder && { WORKMATE_RUNTIME: ownFolder }),
  };
  const all = { ...open, WORKMATE_TOKEN: context.token };
  return {
    command: expand(command, open),
    args: args.map((arg) => expand(arg, open)),
    env: { ...all, ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value, all)])) },
    remove: [],
    files: {},
  };
}

function expand(text: string, variables: Record<string, string>): string {
  return text.replace(/\$\{(WORKMATE_\w+)\}/g, (written, name: string) => variables[name] ?? written);
}
