import { unescape } from 'node:querystring';
import type { Request, Response } from 'express';
import type { Params } from 'nestjs-pino';
import { z } from 'zod';
import { Mask, maskLogLine } from '#libs/masking';
import type { Config } from './config.js';
import { collectorSecrets } from './telemetry/settings.js';
import { traceFields } from './telemetry/spans.js';

const Coded = z.object({ code: z.union([z.string(), z.number()]) });
const Routed = z.object({ route: z.object({ path: z.string() }) });

/** Messages are left out: those of drivers, parsers and git quote the values that they failed on. */
export function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  return {
    type: error.constructor.name,
    code: Coded.safeParse(error).data?.code,
    stack: (error.stack ?? '')
      .replace(error.message, '')
      .split('\n')
      .filter((line) => line.startsWith('    at '))
      .map((line) => line.trim()),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

export function routeOf(request: Request): string | undefined {
  return Routed.safeParse(request).data?.route.path;
}

/** A request is logged by its route's pattern, as a URL can hold a file name or an invitation code. */
function describeRequest(request: Request, response: Response, { responseTime }: { responseTime: number }): object {
  return { method: request.method, route: routeOf(request), status: response.statusCode, ms: responseTime };
}

function secretsOf({ masterKey, operatorToken, databaseUrl, redisUrl, proxyUrl, mail }: Config): string[] {
  const passwords = [databaseUrl, redisUrl, proxyUrl, mail?.url].map((url) => URL.parse(url ?? '')?.password ?? '');
  return [masterKey.toString('base64'), operatorToken, ...passwords.map((password) => unescape(password))];
}

export function loggingOptions(config: Config, app: string): Params<Request, Response> {
  const own = new Mask([...secretsOf(config), ...collectorSecrets(process.env)]);
  return {
    pinoHttp: {
      level: config.logLevel,
      base: { app, pid: process.pid },
      mixin: traceFields,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => maskLogLine(line, own) },
      wrapSerializers: false,
      serializers: { err: describeError, req: () => undefined },
      quietReqLogger: true,
      autoLogging: { ignore: ({ originalUrl }) => originalUrl === '/healthz' || originalUrl === '/readyz' },
      customSuccessObject: describeRequest,
      customErrorObject: (request, response, _error, times: { responseTime: number }) =>
        describeRequest(request, response, times),
    },
  };
}
