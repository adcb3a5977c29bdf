import { z } from 'zod';
import type { Tokens } from '#libs/billing';
import { Refusal } from '#libs/foundation';

export type RequestBody = Record<string, unknown>;

/** What has been learnt of a response so far. */
export interface Reading {
  /** The provider's own count. */
  tokens?: Tokens;
  /** `tokens` covers the whole response. */
  counted: boolean;
  /** The model reached its end. */
  finished: boolean;
  hasToolCall: boolean;
  /** The size of what was generated, for an estimate where no count arrives. */
  generatedBytes: number;
  /** A 200 can still carry one. */
  error?: ProviderError;
}

/** How one family of providers is spoken to. */
export interface WireApi {
  /** Below the provider's base URL. */
  path: string;
  headers(apiKey: string, fromClient: NodeJS.Dict<string | string[]>): Record<string, string>;
  /** Makes the request's cost finite and countable, or refuses it. */
  bound(body: RequestBody, maxOutputTokens: number): RequestBody;
  /** Takes one event of a stream, or the whole of a response that is not streamed. */
  read(event: unknown, reading: Reading): void;
  /** True for an event that exists only because `bound` asked for it. */
  isUnasked?(event: unknown, asked: RequestBody): boolean;
  errorBody(code: string, message: string): object;
  /** A request of Workmate's own: one message, no tools, and no stream. */
  question(instructions: string, input: string, maxTokens: number): RequestBody;
  /** The text of the response to such a request. */
  answerIn(response: unknown): string;
}

/** A field that a provider left out, or sent in another shape, must not hide the rest of its event. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return schema.optional().catch(undefined);
}

export const count = z.int().nonnegative();

export const ProviderError = z.union([
  z.object({ message: lenient(z.string()), type: lenient(z.string()), code: lenient(z.coerce.string()) }),
  z.string().transform((message) => ({ message, type: undefined, code: undefined })),
]);
export type ProviderError = z.infer<typeof ProviderError>;

export const TextParts = z
  .array(z.object({ type: z.string(), text: lenient(z.string()) }))
  .transform((parts) =>
    parts.map(({ type, text }) => (type === 'text' || type === 'output_text' ? text : '')).join(''),
  );

export function bytesOf(...texts: (string | undefined)[]): number {
  return Buffer.byteLength(texts.join(''));
}

export function capped(asked: unknown, limit: number): number {
  return Math.min(z.int().positive().catch(limit).parse(asked), limit);
}

const Tools = z.array(z.object({ type: z.string().nullish() })).nullish();

/** What the provider runs itself is billed apart from tokens, and would be a way out of the sandbox. */
export function refuseUnpriced(body: RequestBody, agentToolTypes: string[], fields: string[]): void {
  const tools = Tools.safeParse(body.tools);
  if (!tools.success) throw new Refusal('invalid', 'invalid_request', '"tools" must be a list of objects.');
  const hostedTool = tools.data?.find(({ type }) => type && !agentToolTypes.includes(type))?.type;
  const isPremium = body.service_tier && body.service_tier !== 'auto' && body.service_tier !== 'default';
  const unpriced = hostedTool ?? fields.find((field) => body[field]) ?? (isPremium ? 'service_tier' : undefined);
  if (unpriced)
    throw new Refusal('invalid', 'unpriced_feature', `Workmate has no price for "${unpriced}", so it cannot be used.`);
}
