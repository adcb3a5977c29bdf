import { Controller, Post, Req } from '@nestjs/common';
import type { Request } from 'express';
import { ChannelInbox } from '#libs/conversations';
import { ForAnyone } from '../http/access.js';
import { TakesSignedBody } from '../http/body-reader.js';
import { Answers } from '../http/openapi.js';
import { IdOf } from '../http/shapes.js';

@Controller('webhooks')
export class WebhooksController {
  constructor(private readonly inbox: ChannelInbox) {}

  @Post(':id')
  @ForAnyone()
  @TakesSignedBody()
  @Answers(
    "For a platform's events, which prove themselves by their signature. Answered once the event is stored.",
    200,
  )
  take(@IdOf('channel') id: string, @Req() { headers, body }: Request<object, unknown, Buffer>): Promise<object> {
    return this.inbox.takeWebhook(id, { headers, body });
  }
}
