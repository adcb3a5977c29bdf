import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { estimateTokens, packageFile, parseJson, shorten } from '#libs/foundation';
import type { Model } from './provider.entity.js';

const LONGEST_ANSWER_TOKENS = 8000;
/** The estimate of a text's tokens can be this far too low. */
const MARGIN = 1.3;

/** One of Workmate's own prompts. A change of its words is a new file, so that a log names what was really sent. */
export class Prompt {
  readonly text: string;

  constructor(readonly name: string) {
    this.text = readFileSync(packageFile('templates/prompts', `${name}.md`), 'utf8');
  }
}

export interface Question {
  purpose: 'review' | 'judge' | 'summary' | 'replay' | 'reflection';
  prompt: Prompt;
  input: string;
  maxTokens: number;
}

/** A model that does Workmate's own small jobs. It is given JSON, in which people's text stays text, and answers in JSON. */
export class Utility {
  private readonly maxTokens: number;

  /** `ask` resolves with the text of the model's answer. */
  constructor(
    private readonly model: Pick<Model, 'contextTokens' | 'maxOutputTokens'>,
    private readonly ask: (question: Question) => Promise<string>,
  ) {
    this.maxTokens = Math.ceil(Math.min(LONGEST_ANSWER_TOKENS, model.maxOutputTokens, model.contextTokens / 4));
  }

  /** The tokens that an input may have. */
  roomBeside(prompt: Prompt): number {
    return Math.floor((this.model.contextTokens - this.maxTokens) / MARGIN) - estimateTokens(prompt.text);
  }

  /** An answer that does not fit `schema` is asked for once more. Undefined if that one does not either. */
  async consult<Answer>(
    purpose: Question['purpose'],
    prompt: Prompt,
    input: object,
    schema: z.ZodType<Answer>,
  ): Promise<Answer | undefined> {
    const attempt = async (given: object): Promise<z.ZodSafeParseResult<Answer>> => {
      const text = await this.ask({ purpose, prompt, input: JSON.stringify(given), maxTokens: this.maxTokens });
      const said = text.replace(/^\s*<think>[^]*?<\/think>/, '');
      return schema.safeParse(parseJson(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1)));
    };
    const first = await attempt(input);
    if (first.success) return first.data;
    const problem = `Your last answer was not the JSON object that is asked for: ${shorten(z.prettifyError(first.error), 300)}`;
    return (await attempt({ ...input, problem })).data;
  }
}
