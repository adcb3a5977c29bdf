import type { Controls } from './platform.js';

const [REJECTED, TOO_MANY_ELEMENTS] = [230099, 300305];
const NAME = /^[A-Za-z]\w{0,19}$/;

const check = (isSo: unknown) => {
  if (!isSo) throw new RangeError('Failed to create card content');
};

/** In anything else, Feishu would read markup. A lone space looks like an empty line. */
function plain({ tag, content }, limit = Infinity) {
  check(tag === 'plain_text' && content.length > 0 && content.length <= limit);
  return content === ' ' ? '' : content;
}

const valueOf = (control) => control.behaviors.find(({ type }) => type === 'callback').value;

/** An element and all that it holds, in reading order, each with the form that it is in. */
function flattened(element, form?) {
  const isForm = element.tag === 'form';
  check(!(isForm && form));
  const held = element.columns ?? element.elements ?? [];
  return [{ element, form }, ...held.flatMap((each) => flattened(each, isForm ? element : form))];
}

function read({ schema, config, header, body }) {
  check(schema === '2.0' && config.update_multi === true);
  const all = body.elements.flatMap((element) => flattened(element));
  const names = all.flatMap(({ element }) => element.name ?? []);
  check(new Set(names).size === names.length && names.every((name) => NAME.test(name)));
  const submitOf = (of) =>
    all.find(({ element, form }) => form === of && element.form_action_type === 'submit').element;
  const lines = [plain(header.title)];
  const controls: Controls = { buttons: [], selects: [] };
  for (const { element, form } of all) {
    const { tag, name, text } = element;
    if (tag === 'div') lines.push(plain(text));
    else if (tag === 'form') check(name && submitOf(element));
    else if (tag === 'button') {
      check(!form || (name && element.form_action_type));
      controls.buttons.push({ label: plain(text, 100), action: valueOf(element).action });
    } else if (tag === 'select_static') {
      const options = element.options.map((option) => ({ label: plain(option.text), value: option.value }));
      const action = form ? valueOf(submitOf(form)).selects[name] : valueOf(element).action;
      check(action && new Set(options.map(({ value }) => value)).size === options.length);
      // The line above a select is its label.
      controls.selects.push({ label: lines.pop(), action, options });
    } else check(tag === 'column_set' || tag === 'column');
  }
  const count = all.length + all.filter(({ element }) => element.text).length;
  return count > 200 ? { error: TOO_MANY_ELEMENTS } : { text: lines.join('\n'), controls };
}

/** What people see of a card with a header, or Feishu's error for it. */
export function readFeishuCard(card): { text: string; controls: Controls } | { error: number } {
  try {
    return read(card);
  } catch {
    return { error: REJECTED };
  }
}

/** The `action` of a click. Picking stays in the client, and only the first button submits the form. */
export function feishuAction({ buttons, selects }: Controls, label: string, picks: number[]) {
  const button = buttons.find((each) => each.label === label);
  if (!button) throw new Error(`The card has no button "${label}".`);
  if (button !== buttons[0] || selects.length === 0) return { tag: 'button', value: { action: button.action } };
  const byName = (values: (string | undefined)[]) =>
    Object.fromEntries(values.map((value, place) => [`select_${place}`, value]));
  return {
    tag: 'button',
    name: 'submit',
    value: { action: button.action, selects: byName(selects.map(({ action }) => action)) },
    form_value: byName(picks.map((pick, place) => selects[place]?.options[pick]?.value)),
  };
}

/** Feishu's error for changing this message now, if it has one. */
export function editRefusal(message: { isRecalled?: boolean; at: number; form?: string }, bytes: number) {
  if (message.isRecalled) return 230011;
  if (message.form !== 'interactive') return 230001;
  if (Date.now() - message.at > 14 * 24 * 3600_000) return 230031;
  return bytes > 30 * 1024 ? 230025 : undefined;
}
