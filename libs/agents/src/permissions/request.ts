import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { quoted } from './shell.js';
import type { Workspace } from './workspace.js';

const Text = z.string().nullish();
// Bounded, since every argument is resolved against it.
const Folder = z.string().max(1024).nullish();
const Script = z.union([z.string(), z.array(z.string()).transform((argv) => argv.map(quoted).join(' '))]).nullish();

const CommandCall = z.object({ rawInput: z.object({ command: Script, cmd: Script, workdir: Folder, cwd: Folder }) });

const FileCall = z.object({
  locations: z.array(z.object({ path: z.string() })).nullish(),
  content: z.array(z.object({ path: Text, oldText: Text, newText: Text })).nullish(),
  rawInput: z
    .object({
      filePath: Text,
      file_path: Text,
      path: Text,
      source: Text,
      destination: Text,
      parentDir: Text,
      diff: Text,
      files: z.array(z.object({ filePath: z.string(), movePath: Text, type: Text })).nullish(),
    })
    .nullish(),
});
export type Files = z.infer<typeof FileCall> & { paths: string[] };

export interface Command {
  script: string;
  /** Where it may run, the likeliest first. */
  folders: [string, ...string[]];
}

export function kindOf({ kind }: Partial<ToolCallUpdate>): 'command' | 'edit' | 'read' | 'other' {
  if (kind === 'execute') return 'command';
  if (kind === 'edit' || kind === 'delete' || kind === 'move') return 'edit';
  return kind === 'read' || kind === 'search' ? 'read' : 'other';
}

/** Null if the request does not say, without contradiction, what will run. */
export function commandOf(toolCall: Partial<ToolCallUpdate>, workspace: Workspace): Command | null {
  const { command, cmd, workdir, cwd } = CommandCall.safeParse(toolCall).data?.rawInput ?? {};
  const script = command ?? cmd;
  if (!script || script !== (cmd ?? script) || (workdir || cwd)?.startsWith('~')) return null;
  // An agent may report a `cwd`, and obey only `workdir`.
  return {
    script,
    folders: workdir ? [workspace.resolve(workdir)] : [workspace.resolve(cwd ?? ''), workspace.checkout],
  };
}

/** Every path that the request names, wherever it does so. Null if it is malformed. */
export function filesOf(toolCall: Partial<ToolCallUpdate>): Files | null {
  const { data } = FileCall.safeParse(toolCall);
  if (!data) return null;
  const { filePath, file_path, path, source, destination, files } = data.rawInput ?? {};
  const paths = [
    ...[...(data.locations ?? []), ...(data.content ?? [])].map((place) => place.path),
    ...(files ?? []).flatMap((file) => [file.filePath, file.movePath]),
    filePath,
    file_path,
    path,
    source,
    destination,
  ];
  return { ...data, paths: paths.filter((named) => typeof named === 'string') };
}

export function editsInside({ paths }: Files, workspace: Workspace): boolean {
  return paths.length > 0 && paths.every((path) => workspace.isEditable(path));
}
