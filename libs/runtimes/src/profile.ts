import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Launch } from '#libs/runner-protocol';
import type { Tier, WireApi } from './terms.js';

export interface LaunchModel {
  id: string;
  api: WireApi;
  contextTokens: number;
  maxOutputTokens: number;
  images?: boolean | undefined;
}

/** What a runtime is told about where it runs. Paths are as seen from inside the sandbox. */
export interface LaunchContext {
  /** Ends in `/v1`. */
  gatewayUrl: string;
  token: string;
  model: LaunchModel;
  tier: Tier;
  /** Workmate's own MCP server, and those of the integrations. All take the token. */
  servers: { name: string; url: string }[];
  /** The read-only copy of `AGENTS.md`, `skills/` and `tools/`. */
  approvedFolder: string;
  homeFolder: string;
  workFolder: string;
  attachmentsFolder: string;
  /** Holds the runtimes that come with Workmate. */
  kitFolder: string;
  /** Holds the others. On a person's machine there is none, and their programs are on the PATH. */
  runtimesFolder: string | undefined;
}

/** Brings what an agent reports into the shapes that ACP means. */
export interface Dialect {
  update?(update: SessionUpdate): SessionUpdate[];
  request?(toolCall: ToolCallUpdate): ToolCallUpdate;
}

/** All that Workmate knows about one kind of agent. */
export interface Profile {
  name: string;
  title: string;
  apis: readonly WireApi[];
  /** Those that it can honour. All but `auto` need an agent that asks before it acts. */
  tiers: readonly Tier[];
  /** Paths that are kept out of the checkout, because the runtime would load code or instructions from them. */
  hidden: string[];
  /** It passes images in a prompt on to the model. */
  takesImages: boolean;
  /** `prompt` where its launch cannot point it at the approved copy, so that Workmate has to tell it. */
  instructions?: 'prompt' | undefined;
  /** False where it is to be started for each turn, unless a bot says otherwise. */
  isResident?: boolean;
  /** It can be started before its turn: until it is spoken to, it needs no gateway, and its launch names no integration. */
  startsAhead?: boolean;
  /** It changes files only when its model calls a tool, so after a turn without one nobody need look at them. */
  editsByTools?: boolean;
  /** What it asks for a session's title and the like. The gateway declines those, and the turn is none the worse. */
  asideModels?: string[];
  /** It keeps the word for silence to itself, so that no answer means just that. */
  swallowsSilence?: boolean;
  dialect?: Dialect;
  launch(context: LaunchContext): Launch;
  /** What a session is opened or resumed with. */
  session?(context: LaunchContext): { meta?: Record<string, unknown>; mode?: string };
  /** What it needs beside a session's id to find that again. */
  resumeMeta?: (sessionId: string) => Record<string, unknown>;
  /** The value of ACP's `model` option, for a runtime whose resumed sessions keep the model that they had. */
  modelOption?: (modelId: string) => string;
}

/** One of the agents that Workmate has been fitted to. */
export interface KnownProfile extends Profile {
  /** npm's, at the versions that the profile was written for. */
  packages: Record<string, string>;
  /** Files among those packages that would have it write there at its first start. */
  leftByInstall?: string[];
  /** Its licence lets anyone pass it on in an image. */
  isFree: boolean;
  /** Set where it comes with Workmate. */
  bundle?: {
    /** Packages to copy into the kit. A list names what one needs, in place of the dependencies that it declares. */
    copies?: Record<string, string[] | 'as declared'>;
    /** A program for the PATH, which `from` brings in a package for each processor. */
    binary?: { name: string; from: string; packageFor(cpu: string): string };
  };
  /** On a person's machine. */
  local: {
    /** On the PATH where the agent is installed. */
    sign: string;
    /** What has to be on the PATH to run it, if anything. */
    program?: string;
    /** What signs its owner in. */
    login: string;
    /** With its owner's login and settings. It is given its instructions in the prompt. */
    launch(context: LaunchContext): Launch;
  };
}

export function programIn({ runtimesFolder }: LaunchContext, runtime: string, program: string): string {
  return runtimesFolder ? `${runtimesFolder}/${runtime}/node_modules/.bin/${program}` : program;
}

export const inCheckout = (paths: string[]): string[] => paths.map((path) => `checkout/${path}`);

/** A tool may wait for a person's approval, and the turn's own limits end one that hangs. */
export const TOOL_PATIENCE_MS = 86_400_000;
