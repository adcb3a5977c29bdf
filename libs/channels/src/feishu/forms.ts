import { asCommonMark } from '../markdown/common-mark.js';
import { type Form, Forms } from '../markdown/forms.js';
import { asPlainText, NO_MARKUP } from '../markdown/plain-text.js';

/** Limits are on the request, in which a message is JSON inside JSON. */
const sizeOf = (rendered: string): number => Buffer.byteLength(JSON.stringify(JSON.stringify(rendered)));

const text = (name: string, size: number): Form => ({
  name,
  render: (blocks) => asPlainText(blocks, NO_MARKUP),
  sizeOf,
  limits: { size },
});

/** A card may have 30 KB once Feishu has expanded its markup, 200 elements and three tables; a text, 150 KB. */
export const FEISHU_FORMS = new Forms([
  {
    name: 'card',
    render: (blocks) => asCommonMark(blocks, 'entity'),
    sizeOf,
    limits: { size: 20_000, blocks: 150, tables: 3 },
  },
  text('text', 100_000),
  text('parts', 6000),
]);
