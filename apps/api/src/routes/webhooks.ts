import { Logger } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { OpenAPIObject } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { validate as isUuid } from 'uuid';
import { ChannelInbox } from '#libs/conversations';
import { notFound, Refusal } from '#libs/foundation';
import { JSON_MB, readBody } from '../http/body-reader.js';
import { sendProblem } from '../http/problems.js';
import { RequestRate } from '../http/request-rate.js';

const logger = new Logger('Webhooks');

export const WEBHOOK_PATHS: OpenAPIObject['paths'] = {
  '/api/v1/webhooks/{id}': {
    post: {
      operationId: 'takeWebhook',
      summary: "For a platform's events, which prove themselves by their signature",
      parameters: [
        { name: 'id', in: 'path', required: true, description: "The channel's id", schema: { type: 'string' } },
      ],
      responses: { 200: { description: 'The event is stored' } },
    },
  },
};

/** Every message of every group comes this way, so it goes past Nest's guards, pipes and request log, of which it needs none. */
export function serveWebhooks(app: NestExpressApplication): void {
  const [inbox, rate] = [app.get(ChannelInbox), app.get(RequestRate)];
  const take = async (request: Request<{ id: string }>, response: Response): Promise<void> => {
    const channelId = request.params.id.toLowerCase();
    try {
      const answer = await rate.checking(request, channelId, async () => {
        if (!isUuid(channelId)) throw notFound('channel');
        return inbox.takeWebhook(channelId, { headers: request.headers, body: await readBody(request, JSON_MB) });
      });
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer ?? {}));
    } catch (err) {
      if (err instanceof Refusal && isUuid(channelId))
        logger.log({ channelId, code: err.code }, 'a webhook was refused');
      sendProblem(response, err);
    }
  };
  app.getHttpAdapter().getInstance().post('/api/v1/webhooks/:id', take);
}
