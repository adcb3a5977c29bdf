import { Param, type PipeTransform } from '@nestjs/common';
import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import { notFound, slug } from '#libs/foundation';

const limit = z.coerce.number().int().min(1).max(1000).default(100);
const CURSOR = 'The `next` of the page before';

export const PageQuery = z.object({ after: z.uuid().optional().describe(CURSOR), limit });
export type PageQuery = z.infer<typeof PageQuery>;

export const NumberedPageQuery = z.object({
  after: z
    .string()
    .regex(/^\d{1,18}$/)
    .optional()
    .describe(CURSOR),
  limit,
});

export function listOf<Item extends z.ZodType>(item: Item): z.ZodType {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const callersKey = z.string().min(1).max(256);

export const RoomName = {
  room: callersKey.describe("Your own key for the room, or a room's id").meta({ examples: ['stock'] }),
  kind: z
    .enum(['direct', 'group'])
    .optional()
    .describe('Without it, your direct chat comes before a group with the same key'),
  author: callersKey.optional().describe('The id of a bridged author, for their direct chat'),
};

export const ProblemView = z.object({ code: z.string(), message: z.string() });

/** Takes the Date that a library returns, and documents the string that the client gets. */
export const timestamp = z.preprocess(
  (value) => (value instanceof Date ? value.toISOString() : value),
  z.iso.datetime(),
);

/** A name that nothing could have is simply not found. */
function pathName(parameter: string, what: string, read: (value: string) => string | undefined): ParameterDecorator {
  const pipe: PipeTransform<string, string> = {
    transform(value) {
      const name = read(value);
      if (name === undefined) throw notFound(what);
      return name;
    },
  };
  return Param(parameter, pipe);
}

export const SlugOf = (what: string): ParameterDecorator => pathName(what, what, (value) => slug.safeParse(value).data);
export const IdOf = (what: string, parameter = 'id'): ParameterDecorator =>
  pathName(parameter, what, (value) => (isUuid(value) ? value.toLowerCase() : undefined));
