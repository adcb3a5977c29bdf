import { z } from 'zod';
import { type Message, wholeText } from '#libs/conversations';
import { estimateTokens, excerpt, inPieces, newestThatFit, storableText } from '#libs/foundation';
import { Prompt, type Utility } from '#libs/models';
import type { Evidence } from './evidence.js';

const PROMPTS = { summary: new Prompt('summary-1'), handOff: new Prompt('hand-off-1') };
const MOST_SUMMARY_TOKENS = 4000;
const MOST_PIECE_TOKENS = 60_000;
const LEAST_PIECE_TOKENS = 400;
/** What is older than this many pieces is left to the search of the history. */
const MOST_PIECES = 40;

const Lines = z.array(z.string()).default([]);
const Summary = z.object({ summary: z.string().trim().min(1) }).transform(({ summary }) => summary);
const Note = z
  .object({
    goal: z.string().trim().min(1),
    constraints: Lines,
    done: Lines,
    open: Lines,
    decisions: Lines,
    files: Lines,
    promises: Lines,
  })
  .transform(({ goal, ...lists }) =>
    [
      `goal: ${goal}`,
      ...Object.entries(lists).flatMap(([name, lines]) => [`${name}:`, ...lines.map((line) => `- ${line}`)]),
    ].join('\n'),
  );

interface Said {
  author: string | null;
  date: string;
  text: string;
}

export const summaryTokensIn = (window: number): number => Math.min(MOST_SUMMARY_TOKENS, window / 12);

export const authorOf = ({ kind, authorName }: Pick<Message, 'kind' | 'authorName'>): string | null =>
  kind === 'reply' ? null : authorName;

function piecesOf(messages: Message[], tokens: number): Said[][] {
  const pieces: Said[][] = [];
  let left = 0;
  for (const message of messages) {
    const files = message.attachments.map(({ name }) => `(file) ${name}`);
    // Half a piece, as JSON may double a text.
    for (const text of inPieces([wholeText(message), ...files].join('\n'), tokens / 2)) {
      const said = { author: authorOf(message), date: message.sentAt.toISOString().slice(0, 10), text };
      const cost = estimateTokens(JSON.stringify(said));
      if (cost > left) [pieces[pieces.length], left] = [[], tokens];
      pieces.at(-1)?.push(said);
      left -= cost;
    }
  }
  return pieces.length > 0 ? pieces.slice(-MOST_PIECES) : [[]];
}

/**
 * Folds messages into the `earlier` summary, a piece at a time, so that any history fits any model. Undefined where the model
 * has no usable answer, or too little room.
 */
export async function summarize(
  utility: Utility,
  {
    earlier,
    messages,
    evidence,
    window,
    isHandOff,
  }: { earlier: string | null; messages: Message[]; evidence: Evidence; window: number; isHandOff: boolean },
): Promise<string | undefined> {
  const room = Math.min(...Object.values(PROMPTS).map((prompt) => utility.roomBeside(prompt)));
  const tokens = Math.floor(Math.min(summaryTokensIn(window), room / 4));
  const pieceTokens = Math.min(MOST_PIECE_TOKENS, room / 2);
  if (pieceTokens < LEAST_PIECE_TOKENS) return undefined;

  const pieces = piecesOf(messages, pieceTokens);
  // Models count characters better than tokens, and a character of Chinese is a whole token.
  const sample = (earlier ?? '') + messages.map(({ text }) => text.slice(0, 200)).join('');
  const maxCharacters = Math.floor((0.8 * tokens * sample.length) / Math.max(1, estimateTokens(sample))) || tokens;
  const work = { plan: newestThatFit(evidence.plan, room / 10), tools: newestThatFit(evidence.tools, room / 10) };
  const fitting = (schema: z.ZodType<string>): z.ZodType<string> =>
    schema.refine((text) => estimateTokens(text) <= tokens, `It must have at most ${maxCharacters} characters.`);

  let summary = earlier === null ? undefined : excerpt(earlier, tokens);
  for (const transcript of pieces) {
    const isLast = transcript === pieces.at(-1);
    const input = { maxCharacters, earlier: summary, transcript, ...(isLast && work) };
    summary = await (isLast && isHandOff
      ? utility.consult('summary', PROMPTS.handOff, input, fitting(Note))
      : utility.consult('summary', PROMPTS.summary, input, fitting(Summary)));
    if (summary === undefined) return undefined;
  }
  return summary && storableText(summary);
}
