import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import express, { type Request, type Response } from 'express';
import type { Observable } from 'rxjs';
import { z } from 'zod';
import { Refusal } from '#libs/foundation';

const MB = 2 ** 20;
// The longest message fits in this even with every character escaped.
const JSON_BODY = { mb: 2, parse: express.json({ limit: 2 * MB, type: () => true }) };
const FILE_BODY = { mb: 50, parse: express.raw({ limit: 50 * MB, type: () => true }) };

const IsFile = Reflector.createDecorator<true>();

export const TakesFile = (): MethodDecorator =>
  applyDecorators(
    IsFile(true),
    ApiConsumes('application/octet-stream'),
    ApiBody({ schema: { type: 'string', format: 'binary' } }),
  );

const TooLarge = z.object({ status: z.literal(413) });

/** An interceptor runs after the guard, so a stranger cannot make the server read a body. */
@Injectable()
export class BodyReader implements NestInterceptor {
  constructor(private readonly reflector: Reflector) {}

  async intercept(context: ExecutionContext, next: CallHandler<unknown>): Promise<Observable<unknown>> {
    const [request, response] = context.getArgs<[Request, Response]>();
    const isFile = this.reflector.get(IsFile, context.getHandler());
    const { mb, parse } = isFile ? FILE_BODY : JSON_BODY;
    const tooLarge = (): Refusal =>
      new Refusal('too_large', 'body_too_large', `The body of this request can be at most ${mb} MB.`);
    // The parser would read all of it before refusing.
    if (Number(request.headers['content-length']) > mb * MB) throw tooLarge();

    const error = await new Promise<unknown>((resolve) => parse(request, response, resolve));
    if (TooLarge.safeParse(error).success) throw tooLarge();
    if (error instanceof Error)
      throw new Refusal(
        'invalid',
        'invalid_body',
        `The body could not be read${isFile ? '' : ' as JSON'}: ${error.message}`,
      );
    request.body ??= isFile ? Buffer.alloc(0) : {};
    return next.handle();
  }
}
