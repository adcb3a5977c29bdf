import type { types } from '@slack/bolt';
import { shorten } from '#libs/foundation';
import type { Button, Card, Section, Select } from '#libs/turn-view';
import { withoutPings } from '../markdown/pings.js';
import { escape } from './forms.js';

const NOTIFICATION_CHARACTERS = 300;
/** Of a message's 50 blocks, the title, the controls and the footer take up to seven. */
const MOST_SECTIONS = 40;

export interface LiteralMessage {
  text: string;
  blocks: types.KnownBlock[];
  parse: 'none';
}

/** Slack refuses an empty text. */
const filled = (text: string): string => text || ' ';

const plain = (text: string): types.PlainTextElement => ({ type: 'plain_text', text: filled(text), emoji: false });

/** Slack reads neither markup nor entities in rich text, so nothing in it needs escaping. */
function richText(
  type: 'rich_text_section' | 'rich_text_preformatted',
  text: string,
  style?: { bold: true },
): types.RichTextBlock {
  return { type: 'rich_text', elements: [{ type, elements: [{ type: 'text', text: filled(text), style }] }] };
}

const textOf = (section: Section): string => ('code' in section ? section.code : section.lines.join('\n'));

/** Sections for which no block is left share the last one. */
function sectionBlocks(all: Section[]): types.RichTextBlock[] {
  const sections = all.filter((section) => 'code' in section || section.lines.length > 0);
  const rest = sections.splice(MOST_SECTIONS);
  if (rest.length > 0) sections.push({ code: rest.map(textOf).join('\n') });
  return sections.map((section) =>
    richText('code' in section ? 'rich_text_preformatted' : 'rich_text_section', textOf(section)),
  );
}

/** What someone has picked outlasts an edit only in a block that keeps its id. */
function selectBlock({ action, label, options }: Select, place: number): types.SectionBlock {
  return {
    type: 'section',
    block_id: `select-${place}`,
    text: plain(label),
    accessory: {
      type: 'static_select',
      action_id: action,
      options: options.map((option, index) => ({ text: plain(option), value: String(index) })),
    },
  };
}

function buttonOf({ action, label, style }: Button, place: number): types.Button {
  return { type: 'button', action_id: `button-${place}`, value: action, text: plain(label), style };
}

/** Beside blocks, `text` is only what a notification shows. Slack still looks for mentions in it. */
function literalMessage(notification: string, blocks: types.KnownBlock[]): LiteralMessage {
  return { text: escape(withoutPings(shorten(filled(notification), NOTIFICATION_CHARACTERS))), blocks, parse: 'none' };
}

export function slackCard({ title, sections, selects, buttons, footer }: Card): LiteralMessage {
  const blocks: types.KnownBlock[] = [
    richText('rich_text_section', title, { bold: true }),
    ...sectionBlocks(sections),
    ...selects.filter(({ options }) => options.length > 0).map(selectBlock),
  ];
  if (buttons.length > 0) blocks.push({ type: 'actions', elements: buttons.map(buttonOf) });
  if (footer) blocks.push({ type: 'context', elements: [plain(footer)] });
  return literalMessage(title, blocks);
}

export function slackWhisper(words: string): LiteralMessage {
  return literalMessage(words, [richText('rich_text_section', words)]);
}
