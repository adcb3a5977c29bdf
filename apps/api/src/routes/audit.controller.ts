import { Readable } from 'node:stream';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import {
  AuditTrail,
  Head,
  record,
  TrailAction,
  type TrailEntry,
  TrailFault,
  TrailFormat,
  type Verdict,
} from '#libs/audit';
import type { Page } from '#libs/foundation';
import { Actor, Members } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { sendAsMade } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, timestamp } from '../http/shapes.js';

const TYPES = { jsonl: 'application/octet-stream', csv: 'text/csv' };

const TrailQuery = PageQuery.extend({
  own: z.stringbool().default(false).describe('Only what is about you'),
  action: TrailAction.optional(),
  actorId: z.uuid().optional().describe('Only what this member did'),
});
const TrailView = z.object({
  id: z.uuid(),
  position: z.int().nullable().describe('Its place in the chain'),
  action: z.string(),
  actorId: z.uuid().nullable().describe('Null for the operator, whom `data.operator` names, and for Workmate itself'),
  actorName: z.string(),
  memberId: z.uuid().nullable(),
  memberName: z.string().nullable(),
  data: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  at: timestamp,
});
const ExportQuery = z.object({ format: TrailFormat.default('jsonl').describe('Only `jsonl` can be verified') });
const VerdictView = z.object({
  intact: z.boolean(),
  entries: z.int(),
  head: Head.nullable().describe('Keep it elsewhere: a later check can show that the chain still holds it'),
  faults: z.array(TrailFault).describe('The first 20'),
});

@Controller('audit-trail')
@Needs('read', 'Trail')
export class AuditController {
  constructor(
    private readonly db: TenantDb,
    private readonly members: Members,
    private readonly trail: AuditTrail,
  ) {}

  @Get()
  @Answers(
    'The audit trail, newest first. Without the right to all of it, what it says about you.',
    200,
    listOf(TrailView),
  )
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: TrailQuery }) query: z.infer<typeof TrailQuery>,
  ): Promise<Page<TrailEntry>> {
    return this.members.trail(actor, query, query.own);
  }

  @Get('verification')
  @Answers('Check every entry against the hash chain', 200, VerdictView)
  verify(@CurrentActor() actor: Actor): Promise<Verdict> {
    actor.require('read', 'Trail', { memberId: null });
    return this.trail.verify(actor.tenantId);
  }

  @Get('export')
  @ApiProduces(...Object.values(TYPES))
  @Answers('All of it as a file, oldest first', 200)
  async export(
    @CurrentActor() actor: Actor,
    @Query({ schema: ExportQuery }) { format }: z.infer<typeof ExportQuery>,
    @Res() response: Response,
  ): Promise<void> {
    actor.require('read', 'Trail', { memberId: null });
    const { tenantId, member } = actor;
    await this.db.run(tenantId, (tx) => record(tx, { action: 'trail_exported', actorId: member.id, data: { format } }));
    await sendAsMade(response, `audit-trail.${format}`, TYPES[format], Readable.from(this.trail[format](tenantId)));
  }
}
