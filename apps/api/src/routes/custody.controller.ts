import { Body, Controller, Delete, Get, Patch, Post, Query, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import {
  type Deletion,
  type DeletionRequest,
  Deletions,
  DeletionStage,
  Exports,
  GRACE_DAYS,
  RetentionPolicies,
  RetentionPolicy,
} from '#libs/custody';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, ForOperator, Needs } from '../http/access.js';
import { sendAsMade } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';

const PolicyChanges = z.strictObject(RetentionPolicy.shape).partial();
const ExportConfirmation = z
  .strictObject({ confirm: z.literal(true, "must be true: the archive holds everyone's direct chats") })
  .meta({ examples: [{ confirm: true }] });
const BySlug = z
  .strictObject({ confirm: z.string().max(200).describe("The company's slug") })
  .meta({ examples: [{ confirm: 'acme' }] });
type BySlug = z.infer<typeof BySlug>;

const RequestView = z.object({ request: z.object({ dueAt: timestamp, memberName: z.string() }).nullable() });
const DeletionView = z.object({
  id: z.uuid().describe("The tenant's"),
  slug: z.string(),
  requestedBy: z.enum(['owner', 'operator']),
  stage: DeletionStage,
  startedAt: timestamp,
  finishedAt: timestamp.nullable(),
});

@Controller()
export class CustodyController {
  constructor(
    private readonly policies: RetentionPolicies,
    private readonly exports: Exports,
    private readonly deletions: Deletions,
  ) {}

  @Get('company/retention')
  @Needs('read', 'Company')
  @Answers('How long what is said is kept', 200, RetentionPolicy)
  retention(@CurrentActor() actor: Actor): Promise<RetentionPolicy> {
    return this.policies.get(actor.tenantId);
  }

  @Patch('company/retention')
  @Needs('update', 'Company')
  @Answers('Change it. What is older is erased at once, and for good.', 200, RetentionPolicy)
  changeRetention(
    @CurrentActor() actor: Actor,
    @Body({ schema: PolicyChanges }) changes: z.infer<typeof PolicyChanges>,
  ): Promise<RetentionPolicy> {
    return this.policies.change(actor.tenantId, changes);
  }

  @Post('company/export')
  @Needs('read', 'AllData')
  @ApiProduces('application/zip')
  @Answers(
    'The whole company as a ZIP file, with direct chats and without secrets. Every member sees that it was made.',
    200,
  )
  async export(
    @CurrentActor() actor: Actor,
    @Body({ schema: ExportConfirmation }) _confirmation: object,
    @Res() response: Response,
  ): Promise<void> {
    await sendAsMade(response, 'workmate-export.zip', 'application/zip', await this.exports.open(actor));
  }

  @Get('company/deletion')
  @Needs('read', 'Company')
  @Answers('Whether an owner has asked for the company to be deleted', 200, RequestView)
  async requested(@CurrentActor() actor: Actor): Promise<{ request: DeletionRequest | null }> {
    return { request: await this.deletions.requested(actor.tenantId) };
  }

  @Post('company/deletion')
  @Needs('delete', 'AllData')
  @Answers(`Have the company deleted in ${GRACE_DAYS} days`, 202, RequestView)
  async request(
    @CurrentActor() actor: Actor,
    @Body({ schema: BySlug }) { confirm }: BySlug,
  ): Promise<{ request: DeletionRequest | null }> {
    return { request: await this.deletions.request(actor, confirm) };
  }

  @Delete('company/deletion')
  @Needs('delete', 'AllData')
  @Answers('Take that back', 204)
  cancel(@CurrentActor() actor: Actor): Promise<void> {
    return this.deletions.cancel(actor.tenantId);
  }

  @Post('operator/tenants/:id/deletion')
  @ForOperator()
  @Answers('Delete a tenant now, with all but its invoices. This cannot be taken back.', 202, DeletionView)
  begin(@IdOf('tenant') id: string, @Body({ schema: BySlug }) { confirm }: BySlug): Promise<Deletion | undefined> {
    return this.deletions.begin(id, confirm);
  }

  @Get('operator/deletions')
  @ForOperator()
  @Answers('List the deletions, with how far each has come', 200, listOf(DeletionView))
  list(@Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Deletion>> {
    return this.deletions.list(page);
  }
}
