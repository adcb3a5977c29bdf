import { z } from 'zod';

export const ChoiceGroup = z.object({
  title: z.string(),
  /** `marker` is what the option is called by: "2", "B". */
  options: z.array(z.object({ marker: z.string(), label: z.string() })),
});
export type ChoiceGroup = z.infer<typeof ChoiceGroup>;

/** An approval or a choice, as people see it. */
export const Asked = z.object({
  id: z.string(),
  /** Counts a conversation's questions, for typed answers. */
  number: z.int(),
  kind: z.enum(['permission', 'protected', 'choice']),
  summary: z.string(),
  /** What will be done: a command, or a diff. */
  detail: z.string(),
  /** What "Always allow" covers, where that is more than this very act. */
  pattern: z.string().nullable(),
  groups: z.array(ChoiceGroup),
  picks: z.array(z.int().nullable()),
  status: z.enum(['open', 'allowed', 'always', 'denied', 'picked', 'expired', 'withdrawn']),
  deciderName: z.string().nullable(),
});
export type Asked = z.infer<typeof Asked>;

/** The counts are null for a file that is not text. */
export const FileChange = z.object({ path: z.string(), added: z.int().nullable(), removed: z.int().nullable() });

/** What a turn did to files, and what has become of that. */
export const Changes = z.object({
  state: z.enum(['saved', 'private', 'unfinished', 'conflict', 'undone', 'discarded', 'continued']),
  files: z.array(FileChange).describe('At most 1,000'),
  fileCount: z.int(),
  onBranch: z.boolean().optional().describe('What is `private` is handed in by a pull request, and cannot be saved'),
  /** Who saved, undid or discarded it. */
  by: z.string().optional(),
  /** Files that others have changed since, so that saving would replace their work. */
  overtaken: z.array(z.string()).optional(),
});
export type Changes = z.infer<typeof Changes>;

export const ToolState = z.enum(['running', 'done', 'failed']);

/** A turn as people see it, wherever they look. */
export const View = z.object({
  status: z.enum(['queued', 'running', 'waiting', 'done', 'silent', 'failed', 'cancelled']),
  startedAt: z.iso.datetime().nullable(),
  endedAt: z.iso.datetime().nullable(),
  plan: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'running', 'done']) })),
  /** The newest 50, and older ones that still run. */
  tools: z.array(z.object({ id: z.string(), title: z.string(), status: ToolState })),
  toolCounts: z.record(ToolState, z.int()),
  /** The end of what the agent last thought aloud. */
  thought: z.string(),
  /** What the turn is waiting for. */
  questions: z.array(Asked),
});
export type View = z.infer<typeof View>;
