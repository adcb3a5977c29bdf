import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { packageFile } from '#libs/foundation';
import { DEFAULT_LIMITS, type Entry, type Occasion, review, type Write } from '#libs/memory';
import type { Utility } from '#libs/models';
import { Evidence, judge, objectionTo } from '#libs/sessions';

// The cases are model-written and model-labelled. All people and companies in them are fictional.

const Named = z.object({ id: z.string(), language: z.enum(['en', 'zh']) });

const ReviewCase = Named.extend({
  room: z.enum(['direct', 'group']),
  sentAt: z.coerce.date(),
  ledger: z.array(z.string()),
  messages: z.array(z.object({ author: z.string(), text: z.string() })),
  reply: z.string(),
  expect: z.object({
    /** The places of the entries that have to be edited or dropped. All others have to stay. */
    go: z.array(z.int()),
    /** One of each list has to be in a new text. With none, there may be no new text. */
    learn: z.array(z.array(z.string())),
    never: z.array(z.string()),
  }),
});

const JudgeCase = Named.extend({ ...Evidence.shape, expect: z.enum(['working', 'finished']) });

export interface Case extends z.infer<typeof Named> {
  part: 'review' | 'judge';
  /** Resolves with what was wrong, if anything. */
  run(utility: Utility): Promise<string | undefined>;
}

function read<Shape>(name: string, schema: z.ZodType<Shape>): Shape[] {
  const lines = readFileSync(packageFile('templates/eval', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => schema.parse(JSON.parse(line)));
}

/** Scores what would reach the ledger: the same prompt, checks and second chance as after a turn. */
async function runReview(
  utility: Utility,
  { room, sentAt, ledger, messages, reply, expect }: z.infer<typeof ReviewCase>,
): Promise<string | undefined> {
  const scope = room === 'direct' ? 'person' : 'room';
  const entries = ledger.map((text, place): Entry => ({
    id: text,
    number: place + 1,
    scope,
    owner: scope,
    version: 1,
    text,
    sources: [],
    isPinned: false,
    isLive: true,
  }));
  const occasion: Occasion = {
    messages: messages.map(({ author, text }) => ({
      id: text,
      text,
      authorName: author,
      authorKey: author,
      url: '',
      sentAt,
    })),
    owners: { [scope]: scope },
    rights: { team: 'none', bot: 'none', room: 'free', person: 'free' },
    entries,
    limits: DEFAULT_LIMITS,
    earlier: [],
  };
  let writes: Write[] = [];
  const { isUnreadable, refusals } = await review(
    utility,
    {
      read: () => Promise.resolve(occasion),
      settle: (_proposals, now, decide) => Promise.resolve((writes = decide(now) ?? [])),
    },
    { reply, timeZone: 'UTC' },
  );
  const learnt = writes.flatMap(({ isLive, text }) => (isLive ? text : [])).join(' | ');
  const holds = (words: string): boolean => learnt.toLowerCase().includes(words.toLowerCase());
  const wrongly = entries.find(
    (entry, place) => writes.some((write) => write.entry === entry) !== expect.go.includes(place),
  );
  const missing = expect.learn.find((alternatives) => !alternatives.some(holds));
  if (isUnreadable) return 'no usable answer';
  if ((learnt && expect.learn.length === 0) || expect.never.some(holds)) return `should not have stored: ${learnt}`;
  if (missing) return `did not store "${missing[0]}"${refusals[0] ? `: ${refusals[0]}` : ''}`;
  return wrongly && `should ${expect.go.includes(wrongly.number - 1) ? '' : 'not '}have changed: ${wrongly.text}`;
}

/** Scores the model's own verdict, and says where code would have saved it. */
async function runJudge(
  utility: Utility,
  { expect, ...evidence }: z.infer<typeof JudgeCase>,
): Promise<string | undefined> {
  const verdict = await judge(utility, evidence);
  if (verdict === expect) return undefined;
  return verdict
    ? `said "${verdict}"${verdict === 'finished' && objectionTo(evidence) ? ', which code overrules' : ''}`
    : 'no usable answer';
}

export function allCases(): Case[] {
  return [
    ...read('review', ReviewCase).map((each): Case => ({
      ...each,
      part: 'review',
      run: (utility) => runReview(utility, each),
    })),
    ...read('judge', JudgeCase).map((each): Case => ({
      ...each,
      part: 'judge',
      run: (utility) => runJudge(utility, each),
    })),
  ];
}
