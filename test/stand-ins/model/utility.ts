// How the scripted model answers Workmate's own prompts, unless a test says otherwise.
import { readdirSync, readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import type { Reply } from './scripted-model.js';

export type Job = 'review' | 'judge' | 'summary' | 'hand-off' | 'rubric' | 'reflect' | 'compare';
/** Gets the prompt's JSON input. */
export type Jobs = Record<Job, (input) => Reply | Promise<Reply>>;

const JOBS_BY_PROMPT = new Map(
  readdirSync(fromRoot('templates/prompts')).map((name) => [
    readFileSync(fromRoot(`templates/prompts/${name}`), 'utf8'),
    name.replace(/-\d+\.md$/, '') as Job,
  ]),
);

export const jobOf = (body) => JOBS_BY_PROMPT.get(body.instructions ?? body.system ?? body.messages?.[0]?.content);

export const json = (value: unknown): Reply => ({ text: JSON.stringify(value) });

/** It knows nothing but its input, and keeps the sentences there that begin with "Rule:". */
const rulesIn = ({ earlier = '', transcript }): string[] => [
  ...new Set([earlier, ...transcript.map(({ text }) => text)].join('\n').match(/Rule: [^.\n]*\./g)),
];

export const USUAL_JOBS: Jobs = {
  review: () => json({ changes: [] }),
  judge: () => json({ verdict: 'working' }),
  summary: (input) => json({ summary: ['Summarized.', ...rulesIn(input)].join('\n') }),
  'hand-off': (input) => json({ goal: 'Handed off.', constraints: rulesIn(input) }),
  rubric: () => json({ reason: 'It cannot be told.', isMet: false }),
  reflect: () => json({ proposals: [] }),
  compare: () => json({ better: 'neither' }),
};
