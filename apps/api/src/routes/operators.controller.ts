import { Body, Controller, Delete, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import { type Page, PublicUrl } from '#libs/foundation';
import { type Operator, Operators } from '#libs/identity';
import { ForOperator } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf } from '../http/shapes.js';

const Settings = z
  .strictObject({ allowsSignUp: z.boolean().describe('Whether anyone may create a company') })
  .meta({ examples: [{ allowsSignUp: false }] });
type Settings = z.infer<typeof Settings>;

@Controller('operator')
@ForOperator()
export class OperatorsController {
  constructor(
    private readonly operators: Operators,
    private readonly url: PublicUrl,
  ) {}

  @Get('operators')
  @Answers('List the operators', 200, listOf(z.object({ id: z.uuid(), name: z.string(), email: z.string() })))
  async list(): Promise<Page<Operator>> {
    return { items: await this.operators.list(), next: null };
  }

  @Post('links')
  @Answers(
    'A link that makes one operator. It works for a day, or until the next is made.',
    201,
    z.object({ url: z.string() }),
  )
  async link(): Promise<{ url: string }> {
    return { url: this.url.withCode('start', await this.operators.newLink()) };
  }

  @Delete('operators/:id')
  @Answers('Remove an operator, which ends their sign-ins', 204)
  remove(@IdOf('operator') id: string): Promise<void> {
    return this.operators.remove(id);
  }

  @Patch('settings')
  @Answers('Open or close self-service sign-up', 200, Settings)
  async change(@Body({ schema: Settings }) settings: Settings): Promise<Settings> {
    await this.operators.allowSignUp(settings.allowsSignUp);
    return settings;
  }
}
