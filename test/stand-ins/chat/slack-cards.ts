import type { Controls } from './platform.js';

const check = (isSo: unknown) => {
  if (!isSo) throw new RangeError('invalid_blocks');
};

function within(text: string, limit: number) {
  check(typeof text === 'string' && text.length > 0 && text.length <= limit);
  return text;
}

/** A lone space looks like an empty line. */
const seen = (text: string) => (text === ' ' ? '' : text);

/** In anything else, Slack would read markup or emoji. */
function plain({ type, text, emoji }, limit: number) {
  check(type === 'plain_text' && emoji === false);
  return seen(within(text, limit));
}

function richText({ type, elements }) {
  check(
    ['rich_text_section', 'rich_text_preformatted'].includes(type) && elements.every((each) => each.type === 'text'),
  );
  return seen(elements.map(({ text }) => within(text, 12_000)).join(''));
}

function buttonOf({ type, text, action_id, value, style }) {
  check(type === 'button' && within(action_id, 255) && [undefined, 'primary', 'danger'].includes(style));
  return { label: plain(text, 75), action: within(value, 2000) };
}

function selectOf({ text, accessory: { type, action_id, options } }) {
  check(type === 'static_select' && options.length > 0 && options.length <= 100);
  return {
    label: plain(text, 3000),
    action: within(action_id, 255),
    options: options.map((option) => ({ label: plain(option.text, 75), value: within(option.value, 75) })),
  };
}

const areUnique = (ids: (string | undefined)[]) => new Set(ids.filter(Boolean)).size === ids.filter(Boolean).length;

export const isCard = (args) => JSON.parse(args.blocks ?? '[]').some(({ type }) => type !== 'markdown');

/** What people see of a call's blocks, or Slack's error for them. */
export function readSlackCard(args): { text: string; controls: Controls } | { error: string } {
  if (Buffer.byteLength(args.text ?? '') > 4000) return { error: 'msg_too_long' };
  const blocks = JSON.parse(args.blocks ?? '[]');
  const lines: string[] = [];
  const controls: Controls = { buttons: [], selects: [] };
  try {
    check(blocks.length > 0 && blocks.length <= 50 && areUnique(blocks.map(({ block_id }) => block_id)));
    for (const block of blocks) {
      const { type, elements } = block;
      if (type === 'section' && block.accessory) controls.selects.push(selectOf(block));
      else if (type === 'section') lines.push(plain(block.text, 3000));
      else if (type === 'rich_text') lines.push(...elements.map(richText));
      else if (type === 'context') {
        check(elements.length > 0 && elements.length <= 10);
        lines.push(elements.map((element) => plain(element, 3000)).join(' '));
      } else {
        check(type === 'actions' && elements.length > 0 && elements.length <= 25);
        check(areUnique(elements.map(({ action_id }) => action_id)));
        controls.buttons.push(...elements.map(buttonOf));
      }
    }
  } catch {
    return { error: 'invalid_blocks' };
  }
  const labels = [...controls.buttons, ...controls.selects, ...controls.selects.flatMap(({ options }) => options)];
  const text = lines.join('\n');
  const length = labels.reduce((sum, { label }) => sum + label.length, text.length);
  return length > 12_000 ? { error: 'msg_blocks_too_long' } : { text, controls };
}

/** The `actions` and `state` of each click that it takes to pick from the selects and press a button. */
export function slackActions({ buttons, selects }: Controls, label: string, picks: number[]) {
  const button = buttons.find((each) => each.label === label);
  if (!button) throw new Error(`The card has no button "${label}".`);
  const picked = (place: number) => ({
    type: 'static_select',
    selected_option: picks[place] === undefined ? null : { value: selects[place]?.options[picks[place]]?.value },
  });
  const stateAfter = (count: number) => ({
    values: Object.fromEntries(
      selects.map(({ action }, place) => [
        `select-${place}`,
        { [action]: { ...picked(place), ...(place >= count && { selected_option: null }) } },
      ]),
    ),
  });
  return {
    picking: picks.map((_pick, place) => ({
      action: { ...picked(place), action_id: selects[place]?.action },
      state: stateAfter(place + 1),
    })),
    pressing: {
      action: { type: 'button', action_id: `button-${buttons.indexOf(button)}`, value: button.action },
      state: stateAfter(picks.length),
    },
  };
}
