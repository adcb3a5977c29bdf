import {
  type APIActionRowComponent,
  type APIComponentInMessageActionRow,
  type APIEmbed,
  ButtonStyle,
  ComponentType,
} from 'discord.js';
import type { Card, Section } from '#libs/turn-view';
import { INVISIBLE } from '../markdown/pings.js';
import { escaped, withoutFences } from './markup.js';

const LONGEST_TITLE = 256;
const LONGEST_DESCRIPTION = 4096;

const COLORS: Record<Card['tone'], number> = {
  busy: 0x5865f2,
  asking: 0xf0b232,
  good: 0x23a55a,
  bad: 0xda373c,
  plain: 0x99aab5,
};
const STYLES = { primary: ButtonStyle.Primary, danger: ButtonStyle.Danger, plain: ButtonStyle.Secondary } as const;

type Row = APIActionRowComponent<APIComponentInMessageActionRow>;

/** Discord refuses a blank where it wants text. */
const filled = (text: string): string => text.trim().toWellFormed() || INVISIBLE;
const fenced = (code: string): string => `\`\`\`\n${withoutFences(code)}\n\`\`\``;
const textOf = (section: Section): string => ('code' in section ? section.code : section.lines.join('\n'));

function descriptionOf(all: Section[]): string {
  const sections = all.filter((section) => 'code' in section || section.lines.length > 0);
  const drawn = sections.map((each) => ('code' in each ? fenced(each.code) : escaped(textOf(each)))).join('\n');
  // Hundreds of tiny sections would spend the room on their fences.
  return drawn.length <= LONGEST_DESCRIPTION ? drawn : fenced(sections.map(textOf).join('\n'));
}

function rowsOf({ selects, buttons }: Card): Row[] {
  const menus = selects
    .filter(({ options }) => options.length > 0)
    .map(({ action, label, options }): Row['components'] => [
      {
        type: ComponentType.StringSelect,
        custom_id: action,
        placeholder: filled(label),
        options: options.map((option, index) => ({ label: filled(option), value: String(index) })),
      },
    ]);
  const keys = buttons.map(({ action, label, style }): APIComponentInMessageActionRow => ({
    type: ComponentType.Button,
    style: STYLES[style ?? 'plain'],
    custom_id: action,
    label: filled(label),
  }));
  return [...menus, keys]
    .filter((components) => components.length > 0)
    .map((components) => ({ type: ComponentType.ActionRow, components }));
}

/** Discord reads no markup in a footer or on a control, so those are not escaped. */
export function drawCard(card: Card): { embeds: [APIEmbed]; components: Row[] } {
  const title = filled(escaped(card.title));
  const isTitleShort = title.length <= LONGEST_TITLE;
  const description = descriptionOf([...(isTitleShort ? [] : [{ lines: [card.title] }]), ...card.sections]).trim();
  const embed = {
    color: COLORS[card.tone],
    ...(isTitleShort && { title }),
    ...(description && { description: filled(description) }),
    ...(card.footer && { footer: { text: filled(card.footer) } }),
  };
  return { embeds: [embed], components: rowsOf(card) };
}
