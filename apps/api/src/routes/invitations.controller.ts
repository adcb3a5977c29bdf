import { Body, Controller, Get, Header, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { displayName } from '#libs/foundation';
import { Credentials } from '#libs/identity';
import { ForAnyone } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { PublicUrl } from '../http/public-url.js';
import { MemberView } from './members.controller.js';

const Code = z
  .string()
  .trim()
  .regex(/^wmi_[\w-]{43}$/, 'is not the code of an invitation; the link may have been cut short');
const Acceptance = z.strictObject({
  code: Code.describe("The last part of the invitation's link"),
  name: displayName.optional(),
});
const Accepted = z.object({ member: MemberView, token: z.string().describe('Shown once') });

@Controller()
@ForAnyone()
export class InvitationsController {
  constructor(
    private readonly credentials: Credentials,
    private readonly url: PublicUrl,
  ) {}

  /** Changes nothing, since mail scanners and chat previews open links too. */
  @Get('invite/:code')
  @Header('content-type', 'text/plain; charset=utf-8')
  @Answers('How to accept an invitation', 200)
  explain(@Param('code', { schema: Code }) code: string): string {
    return `You are invited to Workmate. To accept, run this in a terminal:\n\n  workmate login ${this.url.invitation(code)}\n`;
  }

  @Post('invitations/accept')
  @Answers('Accept an invitation, once', 200, Accepted)
  accept(@Body({ schema: Acceptance }) { code, name }: z.infer<typeof Acceptance>): Promise<z.infer<typeof Accepted>> {
    return this.credentials.acceptInvitation(code, name);
  }
}
