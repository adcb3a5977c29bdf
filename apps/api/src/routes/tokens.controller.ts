import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { displayName, type Page } from '#libs/foundation';
import { Actor, type Credential, Credentials } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';

const NewToken = z.strictObject({ name: displayName }).meta({ examples: [{ name: 'Nightly report' }] });
const TokenView = z.object({ id: z.uuid(), name: z.string(), createdAt: timestamp });

@Controller('tokens')
export class TokensController {
  constructor(private readonly credentials: Credentials) {}

  @Post()
  @Needs('create', 'Token')
  @Answers('Make a token with your own rights', 201, TokenView.extend({ token: z.string().describe('Shown once') }))
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewToken }) { name }: z.infer<typeof NewToken>,
  ): Promise<Credential & { token: string }> {
    const { secret, ...credential } = await this.credentials.createToken(actor, name);
    return { ...credential, token: secret };
  }

  @Get()
  @Needs('read', 'Token')
  @Answers('List your tokens', 200, listOf(TokenView))
  list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Credential>> {
    return this.credentials.listTokens(actor, page);
  }

  @Delete(':id')
  @Needs('delete', 'Token')
  @Answers('Revoke one of your tokens', 204)
  revoke(@CurrentActor() actor: Actor, @IdOf('token') id: string): Promise<void> {
    return this.credentials.revokeToken(actor, id);
  }
}
