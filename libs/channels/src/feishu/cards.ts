import { shorten } from '#libs/foundation';
import { type Button, type Card, CARD_LIMITS, type Section, type Select } from '#libs/turn-view';
import { withoutPings } from '../markdown/pings.js';
import type { ControlValue } from './clicks.js';

/** A request may have 30 KB, and holds the card as JSON inside JSON. */
const LARGEST_CARD_BYTES = 29_500;
/** A card may have 200 elements, of which a section of code takes four. */
const MOST_SECTIONS = 30;
/** A header is cut off after four lines, which on a phone hold about this much. */
const HEADER_BYTES = 150;
const PREVIEW_CHARACTERS = 50;

const COLOURS: Record<Card['tone'], string> = {
  busy: 'blue',
  asking: 'orange',
  good: 'green',
  bad: 'red',
  plain: 'grey',
};

const plain = (content: string): object => ({ tag: 'plain_text', content: content || ' ' });
const paragraph = (content: string, style?: object): object => ({ tag: 'div', text: { ...plain(content), ...style } });
const callback = (value: ControlValue): object => ({ behaviors: [{ type: 'callback', value }] });
const textOf = (section: Section): string => ('code' in section ? section.code : section.lines.join('\n'));

/** Only Markdown has a fixed-width font, and Feishu finds mentions even in its code. So code is plain text on grey. */
function sectionElement(section: Section): object {
  const text = paragraph(textOf(section));
  if ('lines' in section) return text;
  const column = { tag: 'column', width: 'weighted', weight: 1, padding: '8px', elements: [text] };
  return { tag: 'column_set', background_style: 'grey', columns: [column] };
}

/** Those after the first `apart` share one element. */
function sectionElements(all: Section[], apart: number): object[] {
  const sections = all.filter((section) => 'code' in section || section.lines.length > 0);
  const rest = sections.splice(apart);
  if (rest.length > 0) sections.push({ code: rest.map(textOf).join('\n') });
  return sections.map(sectionElement);
}

function selectElements({ label, options }: Select, fields: object): object[] {
  const choices = options.map((option, index) => ({ text: plain(option), value: String(index) }));
  return [paragraph(label), { tag: 'select_static', width: 'fill', options: choices, ...fields }];
}

function buttonElement({ action, label, style }: Button, selects?: ControlValue['selects']): object {
  return { tag: 'button', type: style ?? 'default', text: plain(label), ...callback({ action, selects }) };
}

function buttonRow(buttons: Button[]): object[] {
  const columns = buttons.map((button) => ({ tag: 'column', width: 'auto', elements: [buttonElement(button)] }));
  return columns.length > 0 ? [{ tag: 'column_set', flex_mode: 'flow', columns }] : [];
}

/** An action would not do as an element's name, so the submitting button tells which name stands for which. */
function controlElements(selects: Select[], buttons: Button[]): object[] {
  const [submit, ...others] = buttons;
  if (selects.length === 0) return buttonRow(buttons);
  // Feishu refuses a form that nothing submits.
  if (!submit) return selects.flatMap((select) => selectElements(select, callback({ action: select.action })));
  const named = selects.map((select, place) => ({ name: `select_${place}`, select }));
  const actions = Object.fromEntries(named.map(({ name, select }) => [name, select.action]));
  const elements = [
    ...named.flatMap(({ name, select }) => selectElements(select, { name })),
    { ...buttonElement(submit, actions), name: 'submit', form_action_type: 'submit' },
  ];
  return [{ tag: 'form', name: 'selects', elements }, ...buttonRow(others)];
}

function render(card: Card, sectionsApart: number, optionCharacters: number): string {
  const { title, tone, sections, buttons, footer } = card;
  const preview = shorten(title, PREVIEW_CHARACTERS);
  const isTitleLong = Buffer.byteLength(title) > HEADER_BYTES;
  const selects = card.selects
    .filter(({ options }) => options.length > 0)
    .map((select) => ({ ...select, options: select.options.map((option) => shorten(option, optionCharacters)) }));
  return JSON.stringify({
    schema: '2.0',
    config: { update_multi: true, summary: { content: withoutPings(preview) } },
    header: { template: COLOURS[tone], title: plain(isTitleLong ? preview : title) },
    body: {
      elements: [
        ...(isTitleLong ? [paragraph(title)] : []),
        ...sectionElements(sections, sectionsApart),
        ...controlElements(selects, buttons),
        ...(footer ? [paragraph(footer, { text_size: 'notation', text_color: 'grey' })] : []),
      ],
    },
  });
}

const fits = (content: string): boolean => Buffer.byteLength(JSON.stringify(content)) <= LARGEST_CARD_BYTES;

/**
 * A message's `content`. A hundred long options in Chinese take nearly all of the 30 KB by themselves. So a card that is too
 * large first has its sections joined, and then its longest options shortened. Its other text always stays whole.
 */
export function feishuCard(card: Card): string {
  let content = render(card, MOST_SECTIONS, CARD_LIMITS.label);
  for (let characters: number = CARD_LIMITS.label; characters > 0 && !fits(content); characters--)
    content = render(card, 0, characters);
  return content;
}
