import { Body, Controller, Delete, Get, Post, Req } from '@nestjs/common';
import type { Request } from 'express';
import { z } from 'zod';
import { displayName, type Page, PublicUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Hooks } from '#libs/teamwork';
import { CurrentActor, ForAnyone, Needs } from '../http/access.js';
import { TakesFile } from '../http/body-reader.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf } from '../http/shapes.js';
import { Placed, Placing, task } from './standing-orders.js';

const NewHook = z
  .strictObject({ ...Placing, name: displayName, task })
  .meta({ examples: [{ bot: 'analyst', name: 'New order', task: 'Check that we have this order in stock.' }] });
const HookView = z.object({ ...Placed, name: z.string(), task: z.string(), url: z.string() }).meta({ id: 'Hook' });

@Controller('hooks')
export class HooksController {
  constructor(
    private readonly hooks: Hooks,
    private readonly publicUrl: PublicUrl,
  ) {}

  @Post()
  @Needs('update', 'Bot')
  @Answers(
    'Give a bot an address that another system can call',
    201,
    HookView.extend({ secret: z.string().describe('Shown once') }),
  )
  async add(@CurrentActor() actor: Actor, @Body({ schema: NewHook }) fields: z.infer<typeof NewHook>): Promise<object> {
    return this.viewOf(await this.hooks.add(actor, fields));
  }

  @Get()
  @Needs('use', 'Bot')
  @Answers('List your hooks, and those in groups of the bots that you may change', 200, listOf(HookView))
  async list(@CurrentActor() actor: Actor): Promise<Page<object>> {
    return { items: (await this.hooks.list(actor)).map((hook) => this.viewOf(hook)), next: null };
  }

  @Delete(':id')
  @Needs('use', 'Bot')
  @Answers('Remove a hook', 204)
  remove(@CurrentActor() actor: Actor, @IdOf('hook') id: string): Promise<void> {
    return this.hooks.remove(actor, id);
  }

  @Post(':id/calls')
  @ForAnyone()
  @TakesFile(1)
  @Answers(
    'Call a hook, with its secret as the bearer token and any text as the body. It heeds an `Idempotency-Key`.',
    202,
    z.object({ turnId: z.uuid() }),
  )
  async take(@IdOf('hook') id: string, @Req() request: Request<object, unknown, Buffer>): Promise<{ turnId: string }> {
    const secret = request.get('authorization')?.replace(/^bearer\s+/i, '') ?? '';
    return {
      turnId: await this.hooks.take(id, {
        secret,
        payload: request.body.toString(),
        key: request.get('idempotency-key')?.slice(0, 256),
      }),
    };
  }

  private viewOf(hook: { id: string }): object {
    return { ...hook, url: this.publicUrl.of(`/api/v1/hooks/${hook.id}/calls`) };
  }
}
