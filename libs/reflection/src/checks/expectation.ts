import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { Amount, parseMoney } from '#libs/billing';
import { excerpt, shorten, storableText } from '#libs/foundation';
import { Prompt, type Utility } from '#libs/models';
import type { Desk } from '#libs/sandbox';
import type { Performance } from '../replay/report.js';

const LARGEST_FILE = 20 * 2 ** 20;
const COMMAND_SECONDS = 120;
const TIMED_OUT = 137;

const RUBRIC = new Prompt('rubric-1');
const Ruling = z.object({ reason: z.string(), isMet: z.boolean() });

const words = (most: number): z.ZodString => z.string().overwrite(storableText).trim().min(1).max(most);
const path = words(1000)
  .overwrite((typed) => typed.replaceAll('\\', '/').replace(/^(\.?\/)+/, ''))
  .regex(/^(?!(.*\/)?\.\.(\/|$))./, 'must be a file in the workspace, with no ".." in its path');

export const Expectation = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('file_exists'), path }),
    z.strictObject({ kind: z.literal('file_contains'), path, text: words(2000) }),
    z.strictObject({ kind: z.literal('command_passes'), command: words(2000) }),
    z.strictObject({
      kind: z.literal('tool_unused'),
      tool: words(100).describe("A tool's name, or its kind in ACP, such as `execute`"),
    }),
    z.strictObject({ kind: z.literal('cost_at_most'), amount: Amount }),
    z.strictObject({ kind: z.literal('rubric'), rubric: words(2000) }),
  ])
  .meta({ id: 'Expectation' });
export type Expectation = z.infer<typeof Expectation>;

export type Finding = z.infer<typeof Ruling>;

interface Scene {
  desk: Desk;
  request: string;
  performance: Performance;
  utility: () => Promise<Utility>;
  purpose: 'replay' | 'reflection';
  signal: AbortSignal;
}

/** Commands come last, as they may change the files. */
export async function examine(expectations: Expectation[], scene: Scene): Promise<Finding[]> {
  const findings = new Map<Expectation, Finding>();
  const isCommand = ({ kind }: Expectation): number => Number(kind === 'command_passes');
  for (const each of expectations.toSorted((a, b) => isCommand(a) - isCommand(b)))
    findings.set(each, await find(each, scene));
  return expectations.flatMap((each) => findings.get(each) ?? []);
}

/** What a model that judges is shown of a turn. */
export function asShown({ reply, error, steps, diff }: Performance, tokens: number): object {
  const calls = steps.map(({ tool, input, status }) => `${tool} ${JSON.stringify(input)}: ${status}`).join('\n');
  return {
    reply: excerpt(reply ?? '', tokens / 3),
    failure: error?.message,
    calls: excerpt(calls, tokens / 3),
    diff: excerpt(diff, tokens / 3),
  };
}

async function find(expectation: Expectation, scene: Scene): Promise<Finding> {
  const { desk, performance, signal } = scene;
  switch (expectation.kind) {
    case 'file_exists':
    case 'file_contains': {
      const bytes = await desk.read(expectation.path, LARGEST_FILE, signal);
      if (bytes === 'nothing' || bytes === 'elsewhere')
        return { isMet: false, reason: `There is no file ${expectation.path}.` };
      if (expectation.kind === 'file_exists') return { isMet: true, reason: `${expectation.path} is there.` };
      if (bytes === 'too_large')
        return { isMet: false, reason: `${expectation.path} is over 20 MB, and was not searched.` };
      const isMet = bytes.includes(expectation.text);
      return {
        isMet,
        reason: `${expectation.path} ${isMet ? 'contains' : 'does not contain'} ${JSON.stringify(expectation.text)}.`,
      };
    }
    case 'command_passes':
      return run(desk, expectation.command);
    case 'tool_unused': {
      const name = expectation.tool.toLowerCase();
      // A runtime puts its server's name before an MCP tool's.
      const place = performance.steps.findIndex(
        ({ tool, kind }) => kind === name || `_${tool.toLowerCase()}`.endsWith(`_${name}`),
      );
      return {
        isMet: place < 0,
        reason: `${expectation.tool} was ${place < 0 ? 'not used' : `used in step ${place + 1}`}.`,
      };
    }
    case 'cost_at_most':
      return {
        isMet: parseMoney(performance.cost) <= parseMoney(expectation.amount),
        reason: `It cost ${performance.cost}, and may cost ${expectation.amount}.`,
      };
    case 'rubric': {
      const utility = await scene.utility();
      const room = utility.roomBeside(RUBRIC);
      const input = {
        rubric: expectation.rubric,
        request: excerpt(scene.request, room / 4),
        work: asShown(performance, room / 2),
      };
      return (
        (await utility.consult(scene.purpose, RUBRIC, input, Ruling)) ?? {
          isMet: false,
          reason: 'The model gave no ruling that could be read.',
        }
      );
    }
  }
}

/** In the agent's place, and with its rights. */
async function run(desk: Desk, command: string): Promise<Finding> {
  const args = ['-s', 'KILL', String(COMMAND_SECONDS), 'sh', '-c', 'exec sh -c "$0" </dev/null >&2', command];
  const { output, result } = desk.agent({ command: 'timeout', args, env: {}, remove: [], files: {} });
  void text(output).catch(() => undefined);
  const { code, signal, stderr } = await result;
  if (code === 0) return { isMet: true, reason: `${command} passed.` };
  const how = code === TIMED_OUT || signal ? `was killed, as it is after ${COMMAND_SECONDS} s` : `ended with ${code}`;
  return { isMet: false, reason: `${command} ${how}. ${shorten(storableText(stderr.slice(-500)), 500)}`.trim() };
}
