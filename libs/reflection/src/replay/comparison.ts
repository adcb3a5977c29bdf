import { isDeepStrictEqual } from 'node:util';
import { shorten } from '#libs/foundation';
import type { Step } from '../log/steps.js';
import type { Difference } from './report.js';

const SHOWN_CHARACTERS = 2000;

export type Parting = Omit<Difference, 'turnId'>;

const shown = (step: Step | undefined): string =>
  step ? shorten(`${step.tool} ${JSON.stringify(step.input)}: ${step.status}\n${step.output}`, SHOWN_CHARACTERS) : '';

/** Only the first, as those after it follow from it. A call that was cut off in the record may have come to anything. */
export function partingOfSteps(recorded: Step[], replayed: Step[]): Parting | undefined {
  for (let place = 0; place < Math.max(recorded.length, replayed.length); place++) {
    const [was, is] = [recorded[place], replayed[place]];
    const message = whatDiffers(was, is);
    if (message)
      return {
        kind: 'step',
        step: place + 1,
        message: `Step ${place + 1} ${message}.`,
        recorded: shown(was),
        replayed: shown(is),
      };
  }
  return undefined;
}

function whatDiffers(was: Step | undefined, is: Step | undefined): string | undefined {
  if (was?.status === 'unfinished') return undefined;
  if (!was) return 'is not in the record';
  if (!is) return 'was not taken';
  if (was.tool !== is.tool || !isDeepStrictEqual(was.input, is.input)) return 'is another call';
  return was.status === is.status ? undefined : `was ${was.status}, and is now ${is.status}`;
}

/** Output holds times and process ids, and the recorded model cannot react to it. So it is pointed out, and is no mismatch. */
export function changedOutputs(recorded: Step[], replayed: Step[]): string[] {
  const numbers = recorded.flatMap(({ status, output }, place) =>
    status !== 'unfinished' && replayed[place] && replayed[place].output !== output ? [place + 1] : [],
  );
  return numbers.length > 0 ? [`These steps gave other output than they did: ${numbers.join(', ')}.`] : [];
}

export function partingOfReplies(recorded: string | undefined, replayed: string | undefined): Parting | undefined {
  if (recorded === undefined || replayed === undefined || recorded === replayed) return undefined;
  const texts = { recorded: shorten(recorded, SHOWN_CHARACTERS), replayed: shorten(replayed, SHOWN_CHARACTERS) };
  return { kind: 'reply', message: 'The reply differs.', ...texts };
}

/** `diff` leads from the recorded files to the replay's. */
export function partingOfFiles(paths: string[], diff: string): Parting | undefined {
  if (paths.length === 0) return undefined;
  const more = paths.length > 10 ? `, and ${paths.length - 10} more` : '';
  return {
    kind: 'files',
    message: `These files differ: ${paths.slice(0, 10).join(', ')}${more}.`,
    replayed: shorten(diff, SHOWN_CHARACTERS),
  };
}
