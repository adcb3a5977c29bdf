import { z } from 'zod';

type Value = string | boolean | string[];

const Titled = z.array(z.object({ const: z.string(), title: z.string() }));
const Listing = z.object({ enum: z.array(z.string()).nullish(), oneOf: Titled.nullish(), anyOf: Titled.nullish() });
const Field = Listing.extend({
  type: z.string(),
  title: z.string().nullish(),
  description: z.string().nullish(),
  items: Listing.nullish(),
});
const Form = z.object({
  mode: z.literal('form'),
  message: z.string(),
  requestedSchema: z.object({
    properties: z.record(z.string(), Field).default({}),
    required: z.array(z.string()).nullish(),
  }),
});

/** An agent's own question, as far as picking can answer it. */
export interface Elicitation {
  message: string;
  fields: { name: string; title: string; options: { label: string; value: Value }[] }[];
}

function optionsOf({ type, items, ...own }: z.infer<typeof Field>): { label: string; value: Value }[] {
  if (type === 'boolean') return [true, false].map((value) => ({ label: value ? '✓' : '✗', value }));
  const listing = items ?? own;
  const titled = listing.oneOf ?? listing.anyOf ?? listing.enum?.map((value) => ({ const: value, title: value })) ?? [];
  return titled.map(({ const: value, title }) => ({ label: title, value: type === 'array' ? [value] : value }));
}

/** Undefined where it takes free text or a web page. */
export function readElicitation(request: unknown): Elicitation | undefined {
  const form = Form.safeParse(request).data;
  if (!form) return undefined;
  const { properties, required } = form.requestedSchema;
  const fields = Object.entries(properties)
    .map(([name, field]) => ({ name, title: field.title ?? field.description ?? name, options: optionsOf(field) }))
    .filter(({ options }) => options.length > 0);
  const isEnough = fields.length > 0 && (required ?? []).every((name) => fields.some((field) => field.name === name));
  return isEnough ? { message: form.message, fields } : undefined;
}

export function contentOf({ fields }: Elicitation, picks: number[]): Record<string, Value> {
  return Object.fromEntries(
    fields.flatMap(({ name, options }, index) =>
      options.filter((_, place) => place === picks[index]).map(({ value }) => [name, value]),
    ),
  );
}
