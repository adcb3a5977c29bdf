import { Body, Controller, Get, Header, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { displayName, PublicUrl } from '#libs/foundation';
import { Credentials } from '#libs/identity';
import { ForAnyone } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { MemberView } from './members.controller.js';

const Code = z
  .string()
  .trim()
  .regex(/^wmi_[\w-]{43}$/, 'is not the code of an invitation; the link may have been cut short');
const Acceptance = z.strictObject({
  code: Code.describe("The last part of the invitation's link"),
  name: displayName.optional(),
});
const LinkCode = z.strictObject({ code: z.string().trim().max(200).describe('What follows the "#" in the link') });
const Accepted = z.object({ member: MemberView, token: z.string().describe('Shown once') });

@Controller()
@ForAnyone()
export class InvitationsController {
  constructor(
    private readonly credentials: Credentials,
    private readonly url: PublicUrl,
  ) {}

  /** A browser is given the console's page instead. */
  @Get('invite/:code')
  @Header('content-type', 'text/plain; charset=utf-8')
  @Answers('How to accept an invitation', 200)
  explain(@Param('code', { schema: Code }) code: string): string {
    return `You are invited to Workmate. To accept, open this link in a browser, or run this in a terminal:\n\n  workmate login ${this.url.invitation(code)}\n`;
  }

  @Post('invitations/accept')
  @Answers('Accept an invitation, once', 200, Accepted)
  accept(@Body({ schema: Acceptance }) { code, name }: z.infer<typeof Acceptance>): Promise<z.infer<typeof Accepted>> {
    return this.credentials.exchangeForToken('invitation', code, name);
  }

  @Post('sign-in-links/accept')
  @Answers('Take a token for a sign-in link, once', 200, Accepted)
  follow(@Body({ schema: LinkCode }) { code }: z.infer<typeof LinkCode>): Promise<z.infer<typeof Accepted>> {
    return this.credentials.exchangeForToken('sign_in_link', code);
  }
}
