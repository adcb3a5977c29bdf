import type { Controls } from './platform.js';

// The bodies of a bot's messages: what Discord takes, and what people then see.

type Body = ReturnType<typeof JSON.parse>;

const [ROW, BUTTON, SELECT] = [1, 2, 3];
export const FLAGS = { suppressEmbeds: 4, ephemeral: 64 };

const isText = (text: unknown, most: number) => typeof text === 'string' && text.trim() !== '' && text.length <= most;
const isOptionalText = (text: unknown, most: number) => text === undefined || isText(text, most);
const isUnique = (items: unknown[]) => new Set(items).size === items.length;
const isCount = (items: unknown[], most: number) => items.length >= 1 && items.length <= most;

function isValidRow({ type, components }) {
  if (type !== ROW || !isCount(components, 5) || !components.every(({ custom_id }) => isText(custom_id, 100)))
    return false;
  const [{ type: kind, options, placeholder }] = components;
  if (kind !== SELECT)
    return components.every(
      (each) => each.type === BUTTON && isText(each.label, 80) && each.style >= 1 && each.style <= 4,
    );
  return (
    components.length === 1 &&
    isOptionalText(placeholder, 150) &&
    isCount(options, 25) &&
    options.every(({ label, value }) => isText(label, 100) && isText(value, 100)) &&
    isUnique(options.map(({ value }) => value))
  );
}

export function isWithinLimits({ content = '', embeds = [], components = [], nonce = '' }: Body) {
  const texts = embeds.flatMap(({ title, description, footer }) => [title, description, footer?.text]);
  return (
    content.length <= 2000 &&
    String(nonce).length <= 25 &&
    embeds.length <= 10 &&
    embeds.every(
      ({ title, description, footer }) =>
        (title ?? description ?? footer) !== undefined &&
        isOptionalText(title, 256) &&
        isOptionalText(description, 4096) &&
        (!footer || isText(footer.text, 2048)),
    ) &&
    texts.join('').length <= 6000 &&
    components.length <= 5 &&
    components.every(isValidRow) &&
    isUnique(components.flatMap((row) => row.components.map(({ custom_id }) => custom_id)))
  );
}

/** What a message would do besides being read. Only its text can ping or get a preview. */
export function sideEffectsOf({ content = '', allowed_mentions: allowed, message_reference, flags = 0 }: Body) {
  const mayPing = !allowed || [allowed.parse, allowed.users, allowed.roles].some((list) => list?.length > 0);
  return [
    ...(mayPing && /<@[!&]?\d+>|@everyone|@here/.test(content) ? ['ping'] : []),
    ...(message_reference && (!allowed || allowed.replied_user) ? ['reply ping'] : []),
    ...(/(?<!<)https?:\/\//.test(content) && !(flags & FLAGS.suppressEmbeds) ? ['preview'] : []),
  ];
}

const MARKUP = new RegExp(
  [
    /\\([^0-9A-Za-z\s])/,
    /```(?:[\w+#-]*\n)?([^]*?)\n?```/,
    /(?<=^|\n) *(?:-?#+|>+|[-*+]|\d+\.) /,
    /<[@#:t][^<>\s]*>|https?:\/\/|\]\(|\|\||~~|[*_`]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** What people read. Whatever Discord could take for markup is gone from it, so a missing escape shows. */
export function asRead(markdown: string) {
  return markdown.replace(MARKUP, (_markup, escaped, code) => escaped ?? code ?? '').replaceAll('\u200B', '');
}

export function cardOf({ embeds, components = [] }: Body): { text: string; controls: Controls } {
  const all = components.flatMap((row) => row.components);
  return {
    text: embeds
      .flatMap(({ title = '', description = '', footer }) => [asRead(title), asRead(description), footer?.text])
      .filter(Boolean)
      .join('\n'),
    controls: {
      buttons: all.filter(({ type }) => type === BUTTON).map(({ label, custom_id }) => ({ label, action: custom_id })),
      selects: all
        .filter(({ type }) => type === SELECT)
        .map(({ placeholder, custom_id, options }) => ({ label: placeholder, action: custom_id, options })),
    },
  };
}
