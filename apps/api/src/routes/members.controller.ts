import { Body, Controller, Delete, Get, Patch, Post, Query, Req } from '@nestjs/common';
import type { Request } from 'express';
import { z } from 'zod';
import { displayName, email, type Page, storableText } from '#libs/foundation';
import {
  Actor,
  type ImportedRow,
  Invitations,
  type Member,
  Members,
  MemberStatus,
  readMemberSheet,
  Role,
  RowProblem,
  type SentInvitation,
  SheetEncoding,
} from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { TakesFile } from '../http/body-reader.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery } from '../http/shapes.js';

const SHEET_MB = 2;

const NewMember = z
  .strictObject({ email, name: displayName.optional(), role: Role.default('member') })
  .meta({ examples: [{ email: 'sam@acme.example' }] });
const readsDirectChats = z
  .boolean()
  .describe("Whether they may read other people's direct chats. Only an owner changes it.");
const MemberChanges = z.strictObject({ name: displayName, role: Role, readsDirectChats }).partial();
const MemberQuery = PageQuery.extend({
  removed: z.stringbool().default(false).describe('List those who were removed instead'),
  q: z.string().overwrite(storableText).trim().max(200).optional().describe('Part of a name or an address'),
  ids: z
    .string()
    .transform((ids) => ids.split(','))
    .pipe(z.array(z.uuid()))
    .optional()
    .describe('Only these, with commas between'),
});
const ImportQuery = z.object({
  encoding: SheetEncoding.default('utf-8'),
  preview: z.stringbool().default(false).describe('Only say what would happen'),
});

export const MemberView = z
  .object({
    id: z.uuid(),
    email: z.string().nullable(),
    name: z.string(),
    role: Role,
    status: MemberStatus,
    readsDirectChats,
  })
  .meta({ id: 'Member' });
export const invitationFields = {
  inviteUrl: z.string().describe('Shown once; works once, for 14 days'),
  mailed: z.boolean().describe("Whether the operator's mail server has taken the invitation"),
};
const InvitedMember = MemberView.extend(invitationFields);
const ImportedRowView = z.object({
  line: z.int(),
  email: z.string(),
  name: z.string().optional(),
  role: z.string(),
  problem: RowProblem.optional().describe('Why the row is left out'),
  inviteUrl: z.string().optional(),
});

const viewOf = ({ member, inviteUrl, mailed }: SentInvitation): z.infer<typeof InvitedMember> =>
  Object.assign(member, { inviteUrl, mailed });

@Controller('members')
export class MembersController {
  constructor(
    private readonly members: Members,
    private readonly invitations: Invitations,
  ) {}

  @Post()
  @Needs('create', 'Member')
  @Answers('Invite a member', 201, InvitedMember)
  async add(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewMember }) fields: z.infer<typeof NewMember>,
  ): Promise<z.infer<typeof InvitedMember>> {
    return viewOf(await this.invitations.add(actor, fields));
  }

  @Post('import')
  @Needs('create', 'Member')
  @TakesFile(SHEET_MB)
  @Answers(`Invite the people in a CSV file of up to ${SHEET_MB} MB and 5,000 rows`, 200, listOf(ImportedRowView))
  async import(
    @CurrentActor() actor: Actor,
    @Query({ schema: ImportQuery }) { encoding, preview }: z.infer<typeof ImportQuery>,
    @Req() request: Request<object, unknown, Buffer>,
  ): Promise<Page<ImportedRow>> {
    return {
      items: await this.invitations.import(actor, readMemberSheet(request.body, encoding), preview),
      next: null,
    };
  }

  @Get()
  @Needs('read', 'Member')
  @Answers('List the members', 200, listOf(MemberView))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: MemberQuery }) query: z.infer<typeof MemberQuery>,
  ): Promise<Page<Member>> {
    return this.members.list(actor, query);
  }

  @Patch(':id')
  @Needs('update', 'Member')
  @Answers("Change a member's name, role or right to read direct chats", 200, MemberView)
  update(
    @CurrentActor() actor: Actor,
    @IdOf('member') id: string,
    @Body({ schema: MemberChanges }) changes: z.infer<typeof MemberChanges>,
  ): Promise<Member> {
    return this.members.update(actor, id, changes);
  }

  @Post(':id/invitation')
  @Needs('update', 'Member')
  @Answers('Replace the invitation of someone who has not accepted yet', 201, InvitedMember)
  async inviteAgain(@CurrentActor() actor: Actor, @IdOf('member') id: string): Promise<z.infer<typeof InvitedMember>> {
    return viewOf(await this.invitations.renew(actor, id));
  }

  @Delete(':id')
  @Needs('delete', 'Member')
  @Answers('Remove a member, which ends their tokens, sign-ins and chat access', 204)
  async remove(@CurrentActor() actor: Actor, @IdOf('member') id: string): Promise<void> {
    await this.members.update(actor, id, { status: 'removed' });
  }
}
