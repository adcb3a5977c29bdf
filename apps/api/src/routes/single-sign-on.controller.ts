import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { z } from 'zod';
import { httpUrl, PublicUrl } from '#libs/foundation';
import { Actor, SINGLE_SIGN_ON_CALLBACK, SingleSignOn } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';

const visible = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{1,1000}$/, 'must be visible ASCII characters, with no spaces');
const domain = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((given) => given.replace(/^@/, ''))
  .regex(z.regexes.domain, 'must be a domain, such as acme.example');

const Settings = z.strictObject({
  issuer: httpUrl.overwrite((url) => url.replace(/\/\.well-known\/openid-configuration$/, '')),
  clientId: visible,
  clientSecret: visible.optional().describe('Never shown again. Without it, the stored one stays.'),
  domains: z
    .array(domain)
    .max(100)
    .default([])
    .describe('People with an address at one of these join without an invitation'),
});
const SettingsView = z.object({
  redirectUri: z.string().describe('What the identity provider has to be told'),
  settings: z.object({ issuer: z.string(), clientId: z.string(), domains: z.array(z.string()) }).nullable(),
});
type SettingsView = z.infer<typeof SettingsView>;

@Controller('company/single-sign-on')
export class SingleSignOnController {
  constructor(
    private readonly singleSignOn: SingleSignOn,
    private readonly url: PublicUrl,
  ) {}

  @Get()
  @Needs('read', 'SingleSignOn')
  @Answers("The company's OpenID Connect provider", 200, SettingsView)
  async get(@CurrentActor() actor: Actor): Promise<SettingsView> {
    return {
      redirectUri: this.url.of(SINGLE_SIGN_ON_CALLBACK),
      settings: (await this.singleSignOn.settings(actor.tenantId)) ?? null,
    };
  }

  @Put()
  @Needs('update', 'SingleSignOn')
  @Answers('Choose it. The issuer is asked for its configuration first.', 200, SettingsView)
  async put(
    @CurrentActor() actor: Actor,
    @Body({ schema: Settings }) settings: z.infer<typeof Settings>,
  ): Promise<SettingsView> {
    await this.singleSignOn.configure(actor, settings);
    return this.get(actor);
  }

  @Delete()
  @Needs('delete', 'SingleSignOn')
  @Answers('Switch single sign-on off', 204)
  remove(@CurrentActor() actor: Actor): Promise<void> {
    return this.singleSignOn.remove(actor);
  }
}
