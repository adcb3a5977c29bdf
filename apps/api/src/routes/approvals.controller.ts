import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Question } from '#libs/approvals';
import { mapPage, type Page, shorten } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Approvals } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';

const SUMMARY_CHARACTERS = 300;

const Status = z.enum(['open', 'allowed', 'always', 'denied', 'expired', 'withdrawn']);
const ApprovalQuery = PageQuery.extend({ status: Status.optional() });
const Answer = z
  .strictObject({ decision: z.enum(['allow', 'always', 'deny']) })
  .meta({ examples: [{ decision: 'allow' }] });

const Listed = z.object({
  id: z.uuid(),
  turnId: z.uuid(),
  kind: z.enum(['permission', 'protected']),
  summary: z.string().describe('One sentence, and the beginning of the detail'),
  status: Status,
  requesterId: z.uuid(),
  decidedBy: z.uuid().nullable(),
  createdAt: timestamp,
  expiresAt: timestamp.nullable(),
});
const ApprovalView = Listed.extend({
  detail: z
    .string()
    .describe(
      'The whole command or diff, with invisible characters spelled out. Empty for a maintainer, where it is from a conversation that they may not read.',
    ),
  pattern: z.string().nullable().describe('What "always" covers, where that is more than this very act'),
});

function viewOf(question: Question): Question {
  const { summary, detail } = question;
  return { ...question, summary: detail ? `${summary}\n${shorten(detail, SUMMARY_CHARACTERS)}` : summary };
}

@Controller('approvals')
@Needs('use', 'Bot')
export class ApprovalsController {
  constructor(private readonly approvals: Approvals) {}

  @Get()
  @Answers('List your own approvals, and those of the bots that you maintain', 200, listOf(Listed))
  async list(
    @CurrentActor() actor: Actor,
    @Query({ schema: ApprovalQuery }) query: z.infer<typeof ApprovalQuery>,
  ): Promise<Page<Question>> {
    return mapPage(await this.approvals.list(actor, query), viewOf);
  }

  @Get(':id')
  @Answers('An approval, with all that it is about', 200, ApprovalView)
  async get(@CurrentActor() actor: Actor, @IdOf('approval') id: string): Promise<Question> {
    return viewOf(await this.approvals.get(actor, id));
  }

  @Post(':id')
  @Answers('Answer an approval. Only the first answer counts.', 200, ApprovalView)
  async answer(
    @CurrentActor() actor: Actor,
    @IdOf('approval') id: string,
    @Body({ schema: Answer }) { decision }: z.infer<typeof Answer>,
  ): Promise<Question> {
    return viewOf(await this.approvals.answer(actor, id, decision));
  }
}
