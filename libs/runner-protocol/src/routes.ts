import { z } from 'zod';

const ObjectId = z.string().regex(/^[0-9a-f]{40}$/);
const RelativePath = z.string().regex(/^(?!\/)(?!(.*\/)?\.\.(\/|$))[^\0\n]+$/);
/** A folder of its own, then the file's name. */
const AttachmentPath = z.string().regex(/^\w+\/(?!\.\.?$)[^/\0\n]+$/);
const Nothing = z.object({});

/** Every command for a conversation names the turn by its fencing number, and an older one is refused. */
const Turn = z.object({ conversationId: z.uuid(), fence: z.int().nonnegative() });

/** Where attachments are, within the agent's home. */
export const ATTACHMENTS_FOLDER = 'attachments';

/** Each program in it is an MCP server on stdio. */
export const LOCAL_SERVERS_FOLDER = '/opt/workmate/mcp';

export const Launch = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  /** Removed before the start, as an earlier agent may have planted something there. Relative to the desk. */
  remove: z.array(RelativePath),
  /** Written before the start. Relative to the desk. One that begins with `#!` can be run. */
  files: z.record(RelativePath, z.string()),
  /** Symbolic links, and where they lead. */
  links: z.record(RelativePath, z.string()).optional(),
  /** On a person's machine: it gets their home and their variables. */
  isOwners: z.boolean().optional(),
  /** For a connector, which heeds nothing else here and makes its own launch. */
  order: z.unknown().optional(),
});
export type Launch = z.infer<typeof Launch>;

/** The runner's commands. Each is one stream on the link: arguments in a header, bytes in the bodies, the result in a trailer. */
export const ROUTES = {
  /** Takes the conversation's desk for a turn. An earlier turn that still has it loses it, with all its processes. */
  begin: {
    args: Turn.extend({
      uid: z.int().min(1000),
      maxFileBytes: z.int().positive().optional(),
      /** A checkout that leaves out other paths than these is not clean. */
      hidden: z.array(RelativePath).optional(),
      /** Between turns, under the number of the last one. Refused where the desk is taken, or has an agent. */
      isAhead: z.boolean().optional(),
    }),
    result: z.object({
      /** Holds `checkout`, `home` and `approved`. */
      folder: z.string().max(4096),
      /** Set where the agent works in a person's own folder, and the checkout stays empty. */
      ownFolder: z.string().max(4096).optional(),
      gatewayPort: z.int(),
      /** The MCP servers that its image has, by name. */
      localServers: z
        .array(z.string().regex(/^[\w-]{1,24}$/))
        .max(20)
        .optional(),
      checkout: z.object({ commit: ObjectId, clean: z.boolean() }).nullable(),
      /** What the last `end` said of the agent that it left running. */
      warmAgent: z.string().max(200).nullable(),
    }),
  },
  /** In: a pack. Moves the checkout to a commit. `fresh` starts its repository anew, and `keepFiles` leaves its files as they are. */
  sync: {
    args: Turn.extend({ commit: ObjectId, hidden: z.array(RelativePath), fresh: z.boolean(), keepFiles: z.boolean() }),
    result: Nothing,
  },
  /** In: a tar archive, which becomes the read-only copy of instructions and skills. */
  approve: { args: Turn, result: Nothing },
  /** Removes all other attachments, and tells which of these are not there. */
  stock: { args: Turn.extend({ paths: z.array(AttachmentPath) }), result: z.object({ missing: z.array(z.int()) }) },
  /** In: an attachment's bytes. */
  attach: { args: Turn.extend({ path: AttachmentPath, size: z.int() }), result: Nothing },
  /** Out: a file of the checkout, an attachment or a temporary file, unless it is larger than `maxBytes`. */
  read: {
    args: Turn.extend({ path: z.string().regex(/^[^\0]{1,2000}$/), maxBytes: z.int() }),
    result: z.object({ found: z.enum(['file', 'too_large', 'nothing', 'elsewhere']) }),
  },
  /** The agent's stdio: of a new one if `launch` is given, else of the warm one. Has a result only when the agent exits. */
  agent: {
    args: Turn.extend({ launch: Launch.optional() }),
    result: z.object({ code: z.int().nullable(), signal: z.string().max(20).nullable(), stderr: z.string() }),
  },
  /** The processes that run now are the runtime's own, and outlive the turn. */
  ready: { args: Turn, result: Nothing },
  /** Answered when something in the sandbox connects to the gateway's port; from then on it is that connection. */
  accept: { args: Turn, result: Nothing },
  /** Ends the turn's processes, and the agent too if asked, then tells whether any file differs from `base`. */
  inspect: {
    args: Turn.extend({
      base: ObjectId,
      stopAgent: z.boolean(),
      /** The agent has only talked. If nothing else has run since the files were found clean, they still count as that. */
      hasOnlyTalked: z.boolean().optional(),
    }),
    result: z.object({ changed: z.boolean() }),
  },
  /** Out: a pack of the checkout's files, less what `base` has. */
  snapshot: { args: Turn.extend({ base: ObjectId }), result: z.object({ tree: ObjectId }) },
  /** Takes back the largest changes to the checkout's files, until the rest fit into `keepBytes`. */
  shed: { args: Turn.extend({ base: ObjectId, keepBytes: z.int() }), result: Nothing },
  /** What is free on the disk that holds a desk. */
  space: { args: z.object({ conversationId: z.uuid() }), result: z.object({ freeBytes: z.number() }) },
  /** Gives the desk back. With `warmAgent`, the runtime stays; nothing else does. With `wipe`, no file does either. */
  end: { args: Turn.extend({ warmAgent: z.string().nullable(), wipe: z.boolean().optional() }), result: Nothing },
  /** Starts an agent, and gives the desk back while that is still loading. */
  leaveStarting: { args: Turn.extend({ launch: Launch, warmAgent: z.string() }), result: Nothing },
  /** Ends a conversation's agent, and empties its home and its checkout, unless a turn has them. */
  wipe: {
    args: z.object({ conversationId: z.uuid(), uid: z.int().min(1000) }),
    result: z.object({ wiped: z.boolean() }),
  },
  /** Asks the runner to exit, which it does unless a turn is running. */
  retire: { args: Nothing, result: z.object({ retired: z.boolean() }) },
} as const;

export type Route = keyof typeof ROUTES;
export type Args<Name extends Route> = z.infer<(typeof ROUTES)[Name]['args']>;
export type Result<Name extends Route> = z.infer<(typeof ROUTES)[Name]['result']>;

export const RunnerErrorCode = z.enum(['bad_command', 'stale_fence', 'command_failed', 'link_lost']);

export class RunnerError extends Error {
  constructor(
    readonly code: z.infer<typeof RunnerErrorCode>,
    message: string,
  ) {
    super(message);
  }
}

/** How a driver starts a runner: as its one argument, in JSON. */
export const RunnerOptions = z.object({
  /** Holds a folder for each conversation. */
  root: z.string(),
  /** What tells a conversation's processes apart: its own uid, a PID namespace of its own, or only a mark in the environment. */
  walls: z.enum(['uid', 'namespace', 'none']),
  /** Where to listen for links: at a socket that only root can open, or at a port that asks for a key. With neither there is one link, on stdio. */
  socket: z.string().optional(),
  port: z.int().optional(),
  /** Where all agents work, in place of their checkouts. */
  ownFolder: z.string().optional(),
  idleMs: z.number(),
  maxAgents: z.int(),
});
export type RunnerOptions = z.infer<typeof RunnerOptions>;
