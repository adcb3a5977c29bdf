import { z } from 'zod';
import { Refusal } from '#libs/foundation';
import { count, lenient, type RequestBody } from './wire-api.js';

/** Providers add a prompt of their own to a request with tools. */
const TOOLS_PREAMBLE_TOKENS = 1000;
const MEDIA = /^(image|image_url|input_image|document|file|input_file|input_audio|video_url|computer_screenshot)$/;
const NESTING = ['messages', 'input', 'system', 'content', 'output'];

const Address = lenient(z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]));
const Part = z.looseObject({
  type: lenient(z.string()),
  image_url: Address,
  video_url: Address,
  file_url: Address,
  url: Address,
});
type Part = z.infer<typeof Part>;

/** Messages and their parts at any depth. A tool call's own arguments are an object, and so are left alone. */
function partsOf(holder: RequestBody): Part[] {
  const lists = NESTING.map((field) => holder[field]).filter((value) => Array.isArray(value));
  // Most are absent, and a parse that fails is slow.
  const children = [...lists.flat<unknown[][]>(), holder.source, holder.file, holder.output].filter(Boolean);
  return children.flatMap((child) => Part.safeParse(child).data ?? []).flatMap((part) => [part, ...partsOf(part)]);
}

/** The provider would fetch it, which is a way out of the sandbox, or take it from an account that others may share. */
function isElsewhere({ image_url, video_url, file_url, url, file_id, type, id, role, audio }: Part): boolean {
  const isRemote = [image_url, video_url, file_url, url].some((address) => address && !address.startsWith('data:'));
  // A reference to a stored item may leave its type out.
  const isReference = type === 'item_reference' || Boolean(id && !type && !role);
  return isRemote || isReference || Boolean(file_id) || Boolean(role && audio);
}

/** The most tokens that a bounded request can take and give. A token is at least a byte, except in pictures and files. */
export function extentOf(body: RequestBody, bytes: number, contextTokens: number): { input: number; output: number } {
  const parts = partsOf(body);
  if (parts.some(isElsewhere))
    throw new Refusal(
      'invalid',
      'unpriced_feature',
      'A model request must hold its pictures and files itself, and not point to them.',
    );
  const hasMedia = parts.some(({ type = '' }) => MEDIA.test(type));
  const caps = [body.max_tokens, body.max_completion_tokens, body.max_output_tokens];
  return {
    input: hasMedia ? contextTokens : Math.min(contextTokens, bytes + (body.tools ? TOOLS_PREAMBLE_TOKENS : 0)),
    output: Math.max(...caps.map((cap) => count.catch(0).parse(cap))),
  };
}
