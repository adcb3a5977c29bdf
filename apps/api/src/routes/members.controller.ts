import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { displayName, email, type Page } from '#libs/foundation';
import { Actor, type Invitation, type Member, Members, MemberStatus, Role } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { PublicUrl } from '../http/public-url.js';
import { IdOf, listOf, PageQuery } from '../http/shapes.js';

const NewMember = z
  .strictObject({ email, name: displayName.optional(), role: Role.default('member') })
  .meta({ examples: [{ email: 'sam@acme.example' }] });
const MemberChanges = z.strictObject({ name: displayName, role: Role }).partial();

export const MemberView = z.object({
  id: z.uuid(),
  email: z.string().nullable(),
  name: z.string(),
  role: Role,
  status: MemberStatus,
});
const InvitedMember = MemberView.extend({ inviteUrl: z.string().describe('Shown once; works once, for 14 days') });

@Controller()
export class MembersController {
  constructor(
    private readonly members: Members,
    private readonly url: PublicUrl,
  ) {}

  @Get('me')
  @Needs('read', 'Member')
  @Answers('The member whose token this is', 200, MemberView)
  me(@CurrentActor() actor: Actor): Member {
    return actor.member;
  }

  @Post('members')
  @Needs('create', 'Member')
  @Answers('Invite a member', 201, InvitedMember)
  async add(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewMember }) fields: z.infer<typeof NewMember>,
  ): Promise<z.infer<typeof InvitedMember>> {
    return this.withLink(await this.members.add(actor, fields));
  }

  @Get('members')
  @Needs('read', 'Member')
  @Answers('List the members', 200, listOf(MemberView))
  list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Member>> {
    return this.members.list(actor, page);
  }

  @Patch('members/:id')
  @Needs('update', 'Member')
  @Answers("Change a member's name or role", 200, MemberView)
  update(
    @CurrentActor() actor: Actor,
    @IdOf('member') id: string,
    @Body({ schema: MemberChanges }) changes: z.infer<typeof MemberChanges>,
  ): Promise<Member> {
    return this.members.update(actor, id, changes);
  }

  @Post('members/:id/invitation')
  @Needs('update', 'Member')
  @Answers('Replace the invitation of someone who has not accepted yet', 201, InvitedMember)
  async inviteAgain(@CurrentActor() actor: Actor, @IdOf('member') id: string): Promise<z.infer<typeof InvitedMember>> {
    return this.withLink(await this.members.inviteAgain(actor, id));
  }

  @Delete('members/:id')
  @Needs('delete', 'Member')
  @Answers('Remove a member, which ends their tokens', 204)
  async remove(@CurrentActor() actor: Actor, @IdOf('member') id: string): Promise<void> {
    await this.members.update(actor, id, { status: 'removed' });
  }

  private withLink({ member, code }: Invitation): z.infer<typeof InvitedMember> {
    return Object.assign(member, { inviteUrl: this.url.invitation(code) });
  }
}
