import { asCommonMark } from '../markdown/common-mark.js';
import { type Form, Forms } from '../markdown/forms.js';
import { INVISIBLE } from '../markdown/pings.js';
import { asPlainText, type Dialect } from '../markdown/plain-text.js';

const MARKS = { strong: '*', emphasis: '_', delete: '~' };

export const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const MRKDWN: Dialect = {
  escape,
  // Slack looks for a gap around the marks, which Chinese does not leave. Marks do not reach across lines.
  emphasize: (kind, text) =>
    text.replace(/\S(.*\S)?/g, (line) => INVISIBLE + MARKS[kind] + line + MARKS[kind] + INVISIBLE),
  link: (url, label) => `<${escape(url.replaceAll('|', '%7C'))}${label === url ? '' : `|${escape(label)}`}>`,
};

const text = (name: string, size: number): Form => ({
  name,
  render: (blocks) => asPlainText(blocks, MRKDWN),
  sizeOf: (rendered) => rendered.length,
  limits: { size },
});

/** A `markdown` block takes 12,000 characters, and Slack turns it into blocks of which a message can have 50. */
export const SLACK_FORMS = new Forms([
  {
    name: 'markdown',
    render: asCommonMark,
    sizeOf: (rendered) => rendered.length,
    limits: { size: 11_500, blocks: 45 },
  },
  text('text', 3900),
  text('parts', 1300),
]);
