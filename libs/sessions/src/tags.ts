/** Leaves people's text as it is, except where it could pass for one of Workmate's own tags. */
export function inert(text: string): string {
  return text.replace(/<(?=[\s\p{Cf}]*(?:\/[\s\p{Cf}]*)?wm-)/giu, '&lt;');
}

/** With no body, the tag stands alone. */
export function section(
  tag: string,
  body: string | undefined,
  attributes: Record<string, string | undefined> = {},
): string {
  const escaped = (value: string): string => value.replace(/["<>\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const written = Object.entries(attributes).map(([name, value]) =>
    value === undefined ? '' : ` ${name}="${escaped(value)}"`,
  );
  const start = `<wm-${tag}${written.join('')}`;
  return body === undefined ? `${start} />` : `${start}>\n${body}\n</wm-${tag}>`;
}

const LEFT_OUT = '(Older messages are left out.)';

/** Nothing, where there is nothing to tell. */
export function context(tag: string, about: string, kept: string[], isCut: boolean): string[] {
  return kept.length > 0 || isCut ? [section(tag, [about, ...(isCut ? [LEFT_OUT] : []), ...kept].join('\n'))] : [];
}
