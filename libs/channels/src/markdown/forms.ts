import type { RootContent } from 'mdast';
import { visit } from 'unist-util-visit';
import type { Layout } from '#libs/conversations';
import { halve } from './halve.js';
import { parseAnswer } from './parse.js';
import { withoutPings } from './pings.js';

/** Nobody reads a longer answer in a chat. */
const LONGEST_ANSWER = 50_000;
const MOST_PARTS = 40;
/** What stands between two blocks, in any measure of size. */
const GAP = 8;

interface Load {
  size: number;
  blocks: number;
  tables: number;
}

/** One kind of message that a platform has. */
export interface Form {
  name: string;
  render(blocks: RootContent[]): string;
  sizeOf(rendered: string): number;
  /** Of one message. */
  limits: Pick<Load, 'size'> & Partial<Load>;
}

/** A platform's kinds of message, from the richest to the plainest. */
export class Forms {
  constructor(private readonly forms: Form[]) {}

  layOut(markdown: string): Layout | undefined {
    if (markdown.length > LONGEST_ANSWER) return undefined;
    try {
      const blocks = parseAnswer(markdown);
      const literal: RootContent = { type: 'paragraph', children: [{ type: 'text', value: markdown }] };
      return this.inFirstOf(this.forms, blocks.length > 0 ? blocks : [literal]);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  simplify({ form, parts }: Layout): Layout | undefined {
    return this.inFirstOf(this.forms.slice(this.forms.findIndex(({ name }) => name === form) + 1), parts.flat());
  }

  render(formName: string, blocks: RootContent[]): string {
    const form = this.forms.find(({ name }) => name === formName);
    if (!form) throw new Error('A stored layout names a form that does not exist.');
    return withoutPings(form.render(blocks));
  }

  private inFirstOf(forms: Form[], blocks: RootContent[]): Layout | undefined {
    for (const form of forms) {
      const parts = split(blocks, form);
      if (parts && parts.length <= MOST_PARTS) return { form: form.name, parts };
    }
    return undefined;
  }
}

/** Fills messages with whole blocks. Only a block that fits in no message is cut. */
function split(blocks: RootContent[], form: Form): RootContent[][] | undefined {
  const fits = (load: Load): boolean =>
    (['size', 'blocks', 'tables'] as const).every((measure) => load[measure] <= (form.limits[measure] ?? Infinity));
  const parts: RootContent[][] = [];
  let filled: Load | undefined;

  const add = (block: RootContent): boolean => {
    const load = loadOf(block, form);
    if (!fits(load)) {
      const halves = halve(block);
      if (!halves || !add(halves[0])) return false;
      filled = undefined;
      return add(halves[1]);
    }
    const together = filled && {
      size: filled.size + GAP + load.size,
      blocks: filled.blocks + 1,
      tables: filled.tables + load.tables,
    };
    if (together && fits(together)) parts.at(-1)?.push(block);
    else parts.push([block]);
    filled = together && fits(together) ? together : load;
    return true;
  };
  return blocks.every(add) ? parts : undefined;
}

function loadOf(block: RootContent, form: Form): Load {
  let tables = 0;
  visit(block, 'table', () => {
    tables++;
  });
  return { size: form.sizeOf(withoutPings(form.render([block]))), blocks: 1, tables };
}
