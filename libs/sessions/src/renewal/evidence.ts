import { z } from 'zod';
import { View } from '#libs/turn-view';

/** What the log says of the work at hand. */
export const Evidence = z.object({
  /** Oldest first. The author is null for the bot. */
  exchange: z.array(z.object({ author: z.string().nullable(), text: z.string() })),
  plan: View.shape.plan,
  /** Oldest first, each with the end of its output. */
  tools: z.array(z.object({ title: z.string(), status: z.enum(['running', 'done', 'failed']), output: z.string() })),
  /** That the last turn has changed or sent. */
  files: z.array(z.string()),
  /** The last turn failed, or a choice is open. */
  isInterrupted: z.boolean().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

const CHECK =
  /(?:^|[;&|(]\s*)(?:(?:npm|pnpm|yarn|bun|npx|make|cargo|go|mvn|gradle|\.\/gradlew|dotnet|uv|python3?|node)\b[^;&|]*?\b(?:test|tests|lint|build|check|typecheck|verify|vet|clippy|unittest|pytest|jest|vitest|tsc|eslint)\b|(?:pytest|jest|vitest|tsc|eslint|ruff|mypy|rspec|ctest)\b|\S*(?:test|check)\w*\.sh\b)/;
const CLAIM =
  /\b(?:created|wrote|written|saved|generated|exported|updated|added)\b|生成|保存|写入|写到|导出|创建|更新|存到|存好/i;
/** "Wrote b.csv from a.csv" claims only the one. */
const INPUTS = /(?:\b(?:from|using|based on|read|against)\b|根据|基于|读取|从)[^,，;；]{0,100}?\.[a-z]{2,4}\b/gi;
const DENIAL = /\b(?:not|never|cannot|will|would|could|can|should|if)\b|n['’]t\b|[没未将会]|无法|不能|可以|如果|[?？]/i;
const PATH =
  /(?<![\w/.:@-])(?:[\p{L}\p{N}_.-]{1,100}\/){0,10}[\p{L}\p{N}_.-]{1,100}\.(?:csv|tsv|xlsx?|docx?|pptx?|pdf|md|txt|json|ya?ml|html|png|jpe?g|svg|zip|sql|sh|py|tsx?|go|rs|java|(?<!(?:node|next|vue)\.)jsx?)(?![\w/])/giu;

/** Files that a reply says were written, and that were not. */
function missingFiles(reply: string, files: string[]): string[] {
  const claims = reply
    .split(/(?<=[.!?])\s+|(?<=[。！？\n])/)
    .filter((sentence) => CLAIM.test(sentence) && !DENIAL.test(sentence));
  const claimed = claims.flatMap((sentence) => sentence.replace(INPUTS, '').match(PATH) ?? []);
  // In Chinese, the words before a name touch it.
  const isAmong = (path: string, file: string): boolean =>
    path.endsWith(file) ||
    file.endsWith(`/${path}`) ||
    (!path.includes('/') && path.endsWith(file.slice(file.lastIndexOf('/') + 1)));
  return claimed.filter((path) => !files.some((file) => isAmong(path, file)));
}

/** Why the work is plainly not finished, whatever a model would say. */
export function objectionTo({ exchange, plan, tools, files, isInterrupted }: Evidence): string | undefined {
  const last = exchange.at(-1);
  if (isInterrupted) return 'interrupted';
  if (plan.some(({ status }) => status !== 'done')) return 'open_plan';
  if (tools.findLast(({ title }) => CHECK.test(title))?.status === 'failed') return 'failed_check';
  return last?.author === null && missingFiles(last.text, files).length > 0 ? 'missing_file' : undefined;
}
