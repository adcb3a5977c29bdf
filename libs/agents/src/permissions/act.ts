import { createHash, randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { leadingWords } from './command-pattern.js';
import { editDiff, editedFiles } from './edit-detail.js';
import { type Command, commandOf, editsInside, type Files, filesOf, kindOf } from './request.js';
import { quoted } from './shell.js';
import { isWithin, Workspace } from './workspace.js';

/** What an agent asks leave for. */
export interface Act {
  kind: 'command' | 'edit' | 'read' | 'other';
  /** Exactly what will be done, whole and uncut. Paths inside the checkout are relative. */
  detail: string;
  /**
   * What "Always allow" would cover. `key` is stored and compared for equality; `shown` is one line of at most
   * 120 characters for people, such as `npm test *`, or null where it is just this exact act.
   */
  pattern: { key: string; shown: string | null };
}

const ONE_LINE = /^[^\p{C}\p{Zl}\p{Zp}]+$/u;
const MAX_SHOWN = 120;

export function actOf(toolCall: ToolCallUpdate, checkout: string): Act {
  try {
    return describe(toolCall, new Workspace(checkout));
  } catch {
    // Input can be nested too deeply to print. What nobody has seen matches no grant.
    return { kind: 'other', detail: 'A request that cannot be displayed.', pattern: exactly(randomUUID()) };
  }
}

function describe(toolCall: ToolCallUpdate, workspace: Workspace): Act {
  const kind = kindOf(toolCall);
  const command = kind === 'command' && commandOf(toolCall, workspace);
  if (command) return commandAct(command, workspace);

  const files = kind === 'command' ? null : filesOf(toolCall);
  const { title, rawInput, locations, content } = toolCall;
  const exact = exactly([toolCall.kind, title, rawInput, locations, files?.content ?? content]);
  const input = rawInput === undefined ? '' : JSON.stringify(rawInput);
  if (kind === 'edit' && files?.paths.length) {
    const verb = toolCall.kind === 'edit' ? '' : `${toolCall.kind}:`;
    const detail = lines(verb, editedFiles(files, workspace), editDiff(files, workspace) || input);
    return {
      kind,
      detail,
      pattern: (editsInside(files, workspace) && widely(kind, 'Edits in the workspace')) || exact,
    };
  }
  const paths = new Set(files?.paths.map((path) => workspace.shown(path)));
  const folder = files && folderReached(kind, files, workspace);
  const detail = lines(...new Set([typeof title === 'string' ? title : '', ...paths]), input);
  return { kind, detail, pattern: (folder && widely(kind, `Files in ${folder}`)) || exact };
}

function commandAct(command: Command, workspace: Workspace): Act {
  const folder = workspace.shown(command.folders[0]);
  const [step, note] = folder === '.' ? ['', ''] : [`cd ${quoted(folder)}`, ` (in ${folder})`];
  const doubt = step && command.folders.length > 1 ? '  # the agent may ignore this, and run in the root' : '';
  const leading = leadingWords(command, workspace);
  return {
    kind: 'command',
    // The folder is shown as a step of the script, since a script could imitate any other form.
    detail: lines(step + doubt, command.script),
    pattern: (leading && widely('command', `${leading} *${note}`)) || exactly([command.script, folder]),
  };
}

/** The one folder that a read stays in. An agent may ask for it as `parentDir`, and asks again before it edits there. */
function folderReached(kind: Act['kind'], { paths, locations, rawInput }: Files, workspace: Workspace): string | null {
  const first = locations?.[0]?.path;
  if (!first || paths.some((path) => path.startsWith('~'))) return null;
  const named = kind === 'read' ? posix.dirname(workspace.resolve(first)) : rawInput?.parentDir;
  const folder = named && workspace.resolve(named);
  return folder && paths.every((path) => isWithin(folder, workspace.resolve(path))) ? workspace.shown(folder) : null;
}

/** Null if people could not be shown all that they grant. */
function widely(kind: Act['kind'], shown: string): Act['pattern'] | null {
  return shown.length <= MAX_SHOWN && ONE_LINE.test(shown) ? { key: `${kind}:${shown}`, shown } : null;
}

function exactly(act: unknown): Act['pattern'] {
  return { key: `exact:${createHash('sha256').update(JSON.stringify(act)).digest('hex')}`, shown: null };
}

function lines(...parts: string[]): string {
  return parts.filter(Boolean).join('\n');
}
