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

interface Piece {
  /** That of its first message. */
  turnId: string | null;
  transcript: Said[];
}

function piecesOf(messages: Message[], tokens: number): Piece[] {
  const pieces: Piece[] = [];
  let left = 0;
  for (const message of messages) {
    const files = message.attachments.map(({ name }) => `(file) ${name}`);
    // Half a piece, as JSON may double a text.
    for (const text of inPieces([wholeText(message), ...files].join('\n'), tokens / 2)) {
      const said = { author: authorOf(message), date: message.sentAt.toISOString().slice(0, 10), text };
      const cost = estimateTokens(JSON.stringify(said));
      if (cost > left) {
        pieces.push({ turnId: message.turnId, transcript: [] });
        left = tokens;
      }
      pieces.at(-1)?.transcript.push(said);
      left -= cost;
    }
  }
  return pieces.length > 0 ? pieces.slice(-MOST_PIECES) : [{ turnId: null, transcript: [] }];
}

/**
 * Folds messages into the `earlier` summary, a piece at a time, so that any history fits any model. Each step gives the summary so
 * far and, but for the last, the first turn that it does not wholly cover. It ends early where the model has no usable answer, or no room.
 */
export async function* summarize(
  utility: Utility,
  {
    earlier,
    messages,
    evidence,
    window,
    isHandOff,
  }: { earlier: string | null; messages: Message[]; evidence: Evidence; window: number; isHandOff: boolean },
): AsyncGenerator<{ summary: string; nextTurnId?: string | null }, void, void> {
  const room = Math.min(...Object.values(PROMPTS).map((prompt) => utility.roomBeside(prompt)));
  const tokens = Math.floor(Math.min(summaryTokensIn(window), room / 4));
  const pieceTokens = Math.min(MOST_PIECE_TOKENS, room / 2);
  if (pieceTokens < LEAST_PIECE_TOKENS) return;

  const pieces = piecesOf(messages, pieceTokens);
  // Models count characters better than tokens, and a character of Chinese is a whole token.
  const sample = (earlier ?? '') + messages.map(({ text }) => text.slice(0, 200)).join('');
  const maxCharacters = Math.floor((0.8 * tokens * sample.length) / Math.max(1, estimateTokens(sample))) || tokens;
  const work = { plan: newestThatFit(evidence.plan, room / 10), tools: newestThatFit(evidence.tools, room / 10) };
  const fitting = (schema: z.ZodType<string>): z.ZodType<string> =>
    schema.refine((text) => estimateTokens(text) <= tokens, `It must have at most ${maxCharacters} characters.`);

  let summary = earlier === null ? undefined : excerpt(earlier, tokens);
  for (const [place, { transcript }] of pieces.entries()) {
    const next = pieces[place + 1];
    const isLast = !next;
    const input = { maxCharacters, earlier: summary, transcript, ...(isLast && work) };
    summary = await (isLast && isHandOff
      ? utility.consult('summary', PROMPTS.handOff, input, fitting(Note))
      : utility.consult('summary', PROMPTS.summary, input, fitting(Summary)));
    if (summary === undefined) return;
    yield { summary: storableText(summary), nextTurnId: next?.turnId };
  }
}
