import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { httpUrl, parseJson } from '#libs/foundation';
import { failureOf, ModelFailure, type Reading, Utility, WIRE_APIS, WireApiName } from '#libs/models';
import { allCases, type Case } from './cases.js';

/** Every case fits the smallest model that is of any use. */
const MODEL = { contextTokens: 16_000, maxOutputTokens: 4000 };
const ATTEMPTS = 4;
const CALL_TIMEOUT_MS = 180_000;

const anyCase = z.string().trim().toLowerCase();
const Options = z.object({
  model: z.string().trim().min(1),
  baseUrl: z.string().trim().pipe(httpUrl),
  api: anyCase.pipe(WireApiName),
  keyVariable: z.string(),
  only: anyCase.pipe(z.enum(['review', 'judge'])).optional(),
  concurrency: z.coerce.number().int().min(1).max(64),
  json: z.boolean().optional(),
});
type Options = z.infer<typeof Options>;

interface Result extends Pick<Case, 'id' | 'part' | 'language'> {
  fault: string | null;
}

/** With the operator's own key, and outside any tenant, so nothing is metered or stored. */
class Candidate {
  readonly used = { calls: 0, inputTokens: 0, outputTokens: 0, ms: 0 };

  constructor(
    private readonly options: Options,
    private readonly key: string,
  ) {}

  readonly utility = new Utility(MODEL, async ({ prompt, input, maxTokens }) => {
    for (let attempt = 1; ; attempt++) {
      const answer = await this.call(prompt.text, input, maxTokens);
      if (typeof answer === 'string') return answer;
      if (answer.remedy !== 'retry' || attempt === ATTEMPTS) throw answer;
      await sleep(500 * 3 ** (attempt - 1));
    }
  });

  private async call(instructions: string, input: string, maxTokens: number): Promise<string | ModelFailure> {
    const { api: name, baseUrl, model } = this.options;
    const [api, started] = [WIRE_APIS[name], performance.now()];
    const response = await fetch(baseUrl + api.path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...api.headers(this.key, {}) },
      body: JSON.stringify({ model, ...api.question(instructions, input, maxTokens) }),
      redirect: 'manual',
      signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
    })
      .then(async (answer) => ({ status: answer.status, text: await answer.text() }))
      .catch(() => undefined);
    if (!response) return new ModelFailure('provider_unreachable');
    // Providers quote the key in their errors.
    const body = parseJson(response.status < 300 ? response.text : response.text.replaceAll(this.key, '[key]'));
    const reading: Reading = { counted: false, finished: false, hasToolCall: false, generatedBytes: 0 };
    api.read(body, reading);
    if (response.status >= 300 || !reading.finished) return failureOf(response.status, reading.error);
    const { input: fresh = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = reading.tokens ?? {};
    this.used.calls++;
    this.used.inputTokens += fresh + cacheRead + cacheWrite;
    this.used.outputTokens += output;
    this.used.ms += performance.now() - started;
    return api.answerIn(body);
  }
}

function report(results: Result[], { calls, inputTokens, outputTokens, ms }: Candidate['used']): string {
  const scores = Array.from(
    Map.groupBy(results, ({ part, language }) => `${part.padEnd(7)}${language}`),
    ([name, own]) => {
      const right = own.filter(({ fault }) => !fault).length;
      return `${name}  ${right} of ${own.length}  ${Math.round((100 * right) / own.length)}%`;
    },
  );
  return [
    ...results.flatMap(({ part, id, fault }) => (fault ? `✗ ${part} ${id}: ${fault}` : [])),
    '',
    ...scores,
    '',
    `${calls} calls of ${(ms / calls / 1000).toFixed(1)} s on average, ${inputTokens} tokens in and ${outputTokens} out. The cases are model-labelled.`,
  ].join('\n');
}

/** A provider that fails ends the run, as a score would then say nothing of the model. */
export async function evaluate(given: object): Promise<void> {
  const { data: options, error } = Options.safeParse(given);
  const flag = (path: PropertyKey[]): string =>
    String(path[0]).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (!options) throw new Error(error.issues.map(({ path, message }) => `--${flag(path)}: ${message}`).join('\n'));
  const key = process.env[options.keyVariable]?.trim();
  if (!key)
    throw new Error(
      `Put the provider's API key into ${options.keyVariable}, or name another variable with --key-variable.`,
    );

  const [candidate, fewAtATime] = [new Candidate(options, key), pLimit(options.concurrency)];
  const cases = allCases().filter(({ part }) => part === (options.only ?? part));
  let done = 0;
  const results = await fewAtATime
    .map(cases, async (each): Promise<Result> => {
      const fault = (await each.run(candidate.utility)) ?? null;
      if (process.stderr.isTTY)
        process.stderr.write(++done < cases.length ? `\r${done} of ${cases.length}` : '\r\x1b[K');
      return { id: each.id, part: each.part, language: each.language, fault };
    })
    .finally(() => fewAtATime.clearQueue());
  console.log(
    options.json
      ? JSON.stringify({ model: options.model, ...candidate.used, results })
      : report(results, candidate.used),
  );
}
