import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import getRawBody, { type RawBodyError } from 'raw-body';
import type { Observable } from 'rxjs';
import { DEEPEST_JSON, isTooDeep, Refusal } from '#libs/foundation';

/** The longest message fits in this even with every character escaped. */
export const JSON_MB = 2;
export const FILE_MB = 50;

/** The body is given as its bytes, up to this many megabytes. */
export const TakesBytes = Reflector.createDecorator<number>();

export const TakesFile = (megabytes = FILE_MB): MethodDecorator =>
  applyDecorators(
    TakesBytes(megabytes),
    ApiConsumes('application/octet-stream'),
    ApiBody({ schema: { type: 'string', format: 'binary' } }),
  );

/** An interceptor runs after the guard, so nobody is read to the end only to be turned away. */
@Injectable()
export class BodyReader implements NestInterceptor {
  constructor(private readonly reflector: Reflector) {}

  async intercept(context: ExecutionContext, next: CallHandler<unknown>): Promise<Observable<unknown>> {
    const request = context.switchToHttp().getRequest<Request>();
    if (request.method === 'GET') return next.handle();
    const megabytes = this.reflector.get(TakesBytes, context.getHandler());
    request.body = megabytes ? await readBody(request, megabytes) : parse(await readBody(request, JSON_MB));
    if (!megabytes && isTooDeep(request.body))
      throw new Refusal('invalid', 'invalid_input', `The body can be nested at most ${DEEPEST_JSON} levels deep.`);
    return next.handle();
  }
}

/** Not Express's parser, which takes in all of an oversized body before it refuses. */
export function readBody(request: Request, megabytes: number): Promise<Buffer> {
  if (request.headers['content-encoding'])
    throw new Refusal('invalid', 'invalid_body', 'Send the body without a Content-Encoding.');
  return getRawBody(request, { limit: `${megabytes}mb`, length: request.headers['content-length'] }).catch(
    (error: RawBodyError) => {
      // Many clients look at the answer only when they have finished sending.
      request.resume();
      throw error.type === 'entity.too.large'
        ? new Refusal('too_large', 'body_too_large', `The body of this request can be at most ${megabytes} MB.`)
        : new Refusal('invalid', 'invalid_body', 'The body broke off.');
    },
  );
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes) || '{}');
  } catch (error) {
    throw new Refusal(
      'invalid',
      'invalid_body',
      `The body could not be read as JSON in UTF-8: ${(error as Error).message}`,
    );
  }
}
