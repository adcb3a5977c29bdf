import { z } from 'zod';
import type { BotSettings } from '#libs/bots';
import { Refusal, sha256, storableText } from '#libs/foundation';
import { checkedPath, isInstruction } from '#libs/workspaces';

const SMALL = 4000;
const LONGEST_ROLE = 20_000;

const text = z.string().overwrite(storableText).max(SMALL);
const path = z.string().overwrite(storableText).max(200);
/** With nothing to find, the text is added at the end. */
const replacement = { find: text.default(''), replace: text };

/** All that a reflection can propose. A tier, a host, a budget or a grant cannot be said in it. */
export const Edit = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('role'), ...replacement }),
    z.object({ kind: z.literal('file'), path, ...replacement }),
    z.object({ kind: z.literal('move'), path, to: path }),
    z.object({ kind: z.literal('switch_off'), path }),
    z.object({ kind: z.literal('model'), model: path }),
  ])
  .meta({ id: 'Edit' });
export type Edit = z.infer<typeof Edit>;

/** The bot as it stands. A file that is there, but too large or not text, has no content. */
export interface Standing {
  settings: BotSettings;
  files: ReadonlyMap<string, string | undefined>;
  models: string[];
}

export interface Edited {
  settings: BotSettings;
  /** Null removes one. */
  files: Map<string, string | null>;
}

const refusal = (message: string): Refusal => new Refusal('invalid', 'edit_refused', message);

/** The same change in other spacing or letter case is the same change. */
export const fingerprintOf = (edit: Edit): string =>
  sha256(
    JSON.stringify(edit)
      .toLowerCase()
      .replace(/(\s|\\[nrt])+/g, ''),
  );

/** Throws a Refusal for one that is outside the limits, or does not fit the bot. */
export function applied(edit: Edit, { settings, files, models }: Standing): Edited {
  const contentOf = (name: string): string => {
    const content = files.get(allowed(name));
    if (content === undefined) throw refusal(`There is no small text file ${name}.`);
    return content;
  };
  switch (edit.kind) {
    case 'role': {
      const role = replaced(settings.role, edit).trim();
      if (role.length > LONGEST_ROLE) throw refusal('The role would be too long.');
      return { settings: { ...settings, role }, files: new Map() };
    }
    case 'model':
      if (!models.includes(edit.model) || edit.model === settings.model)
        throw refusal(`"${edit.model}" is not another of the company's models.`);
      return { settings: { ...settings, model: edit.model }, files: new Map() };
    case 'file':
      return {
        settings,
        files: new Map([[edit.path, replaced(files.has(allowed(edit.path)) ? contentOf(edit.path) : '', edit)]]),
      };
    case 'switch_off':
    case 'move': {
      const to = allowed(edit.kind === 'move' ? edit.to : `${edit.path}.off`);
      const within = (folder: string): string[] =>
        [...files.keys()].filter((name) => `${name}/`.startsWith(`${folder}/`));
      const moved = within(allowed(edit.path));
      if (moved.length === 0 || edit.path === 'AGENTS.md') throw refusal(`There is no skill or tool ${edit.path}.`);
      if (within(to).length > 0 || to.startsWith(`${edit.path}/`))
        throw refusal(`There is already something at ${to}.`);
      // A runtime finds a skill by its file's name, in a folder of any name.
      const newName = (name: string): string =>
        edit.kind === 'move' ? to + name.slice(edit.path.length) : `${name}.off`;
      return {
        settings,
        files: new Map(
          moved.flatMap((name): [string, string | null][] => [
            [name, null],
            [newName(name), contentOf(name)],
          ]),
        ),
      };
    }
  }
}

/** What changes code that runs in people's turns always waits for a maintainer. */
export function isOnlyWords({ files }: Edited): boolean {
  return [...files.keys()].every((name) => /\.md(\.off)?$/i.test(name));
}

function allowed(name: string): string {
  const isInPlace = name === 'AGENTS.md' || (isInstruction(name) && /^(skills|tools)\/./.test(name));
  if (!isInPlace || /(^|\/)\./.test(name))
    throw refusal(`A reflection can change AGENTS.md, skills/ and tools/, and not ${name}.`);
  return checkedPath(name);
}

function replaced(before: string, { find, replace }: { find: string; replace: string }): string {
  if (find === replace) throw refusal('It changes nothing.');
  if (!find) return `${before.trimEnd()}\n\n${replace.trim()}\n`.trimStart();
  if (before.split(find).length !== 2) throw refusal('The text that it replaces is not there exactly once.');
  return before.replace(find, () => replace);
}
