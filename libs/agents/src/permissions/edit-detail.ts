import type { Files } from './request.js';
import type { Workspace } from './workspace.js';

const DIFF_HEADER = /(?<=^|\n)Index: .*\n=+\n--- .*\n\+\+\+ .*/g;

/** The files of an edit, a line each, with those that are moved or deleted marked so. */
export function editedFiles({ paths, rawInput }: Files, workspace: Workspace): string {
  const lines = new Map(paths.map((path) => [workspace.shown(path), '']));
  for (const { filePath, movePath, type } of rawInput?.files ?? []) {
    if (movePath) lines.set(workspace.shown(filePath), ` (moved to ${workspace.shown(movePath)})`);
    else if (type === 'delete') lines.set(workspace.shown(filePath), ' (deleted)');
  }
  return [...lines].map(([path, note]) => path + note).join('\n');
}

/** The change as a diff; empty if the request has none. */
export function editDiff({ content, rawInput }: Files, workspace: Workspace): string {
  if (rawInput?.diff)
    return rawInput.diff.replace(DIFF_HEADER, (head) => head.replaceAll(` ${workspace.checkout}/`, ' '));
  return (content ?? [])
    .flatMap(({ path, oldText, newText }) =>
      path && typeof newText === 'string'
        ? [`+++ ${workspace.shown(path)}`, ...marked('-', oldText), ...marked('+', newText)]
        : [],
    )
    .join('\n');
}

function marked(sign: string, text: string | null | undefined): string[] {
  return text ? text.split('\n').map((line) => sign + line) : [];
}
