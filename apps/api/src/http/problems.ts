import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { httpStatusOf, isOutOfResources, Outage, Refusal, shorten } from '#libs/foundation';

export const Problem = z
  .object({ type: z.string(), title: z.string(), status: z.int(), code: z.string(), detail: z.string() })
  .meta({ id: 'Problem', description: 'An RFC 9457 problem. `code` is stable; `detail` is for people.' });

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export function invalidInput(issues: readonly Issue[]): Refusal {
  const lines = issues.slice(0, 10).map(({ path = [], message }) => {
    const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
    return shorten(field ? `${field}: ${message}` : message, 300);
  });
  return new Refusal('invalid', 'invalid_input', lines.join('; '));
}

function problemOf(error: unknown): Omit<z.infer<typeof Problem>, 'type' | 'title'> {
  if (error instanceof Refusal) return { status: httpStatusOf(error), code: error.code, detail: error.message };
  if (error instanceof Outage || isOutOfResources(error))
    return {
      status: 503,
      code: 'not_ready',
      detail: "Workmate's database or disk is not available. Try again shortly.",
    };
  const status = error instanceof HttpException ? error.getStatus() : error instanceof URIError ? 400 : 500;
  if (status === 404)
    return { status, code: 'route_not_found', detail: 'There is no such route. /api/v1/openapi.json lists them.' };
  if (status === 400) return { status, code: 'invalid_url', detail: 'The URL is not valid percent-encoded UTF-8.' };
  if (status === 503) return { status, code: 'not_ready', detail: 'The database does not answer.' };
  return {
    status: 500,
    code: 'internal_error',
    detail: "Something went wrong inside Workmate. The operator's log has more.",
  };
}

const logger = new Logger('Problems');

export function sendProblem(response: Response, err: unknown): void {
  const problem = problemOf(err);
  if (problem.status === 500) logger.error({ err }, 'a request failed');
  if (err instanceof Outage || isOutOfResources(err)) logger.warn({ err }, 'a request met an outage');
  if (response.headersSent) return void response.destroy();
  if (problem.status === 401) response.set('www-authenticate', 'Bearer');
  response
    .status(problem.status)
    .type('application/problem+json')
    .json({ type: 'about:blank', title: STATUS_CODES[problem.status], ...problem });
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(err: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<Response>(), err);
  }
}
