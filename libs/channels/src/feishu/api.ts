import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import lark from '@larksuiteoapi/node-sdk';
import axios, { type AxiosResponse } from 'axios';
import { z } from 'zod';
import { PlatformError } from '#libs/conversations';
import { type Outbound, parseJson } from '#libs/foundation';
import type { FeishuCredentials } from '../credentials.js';
import { CALL_TIMEOUT_MS, FILE_TIMEOUT_MS, rateLimited, SILENT_LOGGER, unanswered } from '../wire.js';
import { feishuError, INVALID_TOKEN } from './errors.js';

export const FEISHU_API = 'https://open.feishu.cn';

const MAX_ANSWER_BYTES = 16 * 2 ** 20;

const Status = z.object({ code: z.number(), msg: z.string().default('') });

/** The SDK's calls, through the guard on outbound addresses, with a time limit, and with every failure a PlatformError. */
export function guardedHttp(domain: string, outbound: Outbound): lark.HttpInstance {
  const agent = outbound.httpAgent(domain);
  const http = axios.create({
    httpAgent: agent,
    httpsAgent: agent,
    // With axios's own, a Buffer goes without a file name, and a server may take it for a text field.
    env: { FormData },
    proxy: false,
    maxRedirects: 0,
    validateStatus: () => true,
  });
  http.interceptors.request.use((config) => {
    const movesFile =
      config.responseType === 'stream' || String(config.headers['Content-Type']).startsWith('multipart/');
    const signal = AbortSignal.timeout(movesFile ? FILE_TIMEOUT_MS : CALL_TIMEOUT_MS);
    // The SDK gives a GET the body {}, which some proxies refuse.
    if (config.method === 'get') config.data = undefined;
    return Object.assign(config, { signal, maxContentLength: movesFile ? -1 : MAX_ANSWER_BYTES });
  });
  http.interceptors.response.use(bodyOf as (response: AxiosResponse) => Promise<AxiosResponse>, (error: unknown) => {
    throw unanswered('Feishu', error);
  });
  return http as lark.HttpInstance;
}

async function bodyOf({ status, headers, data }: AxiosResponse<unknown>): Promise<unknown> {
  if (data instanceof Readable && status === 200) return { data, headers };
  const body = data instanceof Readable ? parseJson(await text(data).catch(() => '')) : data;
  const said = Status.safeParse(body).data;
  const resetSeconds = Number(headers['x-ogw-ratelimit-reset']);
  if (status === 429 && said?.code !== 99991403) throw rateLimited('Feishu', resetSeconds);
  if (status >= 500 || (!said && status < 400)) throw unanswered('Feishu', undefined);
  if (!said) throw new PlatformError('rejected', `feishu:http_${status}`, `Feishu answered with the status ${status}.`);
  if (said.code !== 0) throw feishuError(said.code, said.msg, resetSeconds);
  return body;
}

/** Feishu's API as one app. */
export class FeishuApi {
  readonly domain: string;
  readonly http: lark.HttpInstance;
  private client: lark.Client;

  constructor(
    private readonly credentials: FeishuCredentials,
    outbound: Outbound,
  ) {
    this.domain = credentials.apiUrl ?? FEISHU_API;
    this.http = guardedHttp(this.domain, outbound);
    this.client = this.newClient();
  }

  async call<Answer>(schema: z.ZodType<Answer>, call: (client: lark.Client) => Promise<unknown>): Promise<Answer> {
    const { client } = this;
    try {
      const answer = await call(client).catch((error: unknown) => {
        if (!(error instanceof PlatformError && error.code === INVALID_TOKEN)) throw error;
        // The SDK never drops a token that was refused.
        if (this.client === client) this.client = this.newClient();
        return call(this.client);
      });
      return schema.parse(answer);
    } catch (error) {
      throw error instanceof PlatformError ? error : unanswered('Feishu', error);
    }
  }

  private newClient(): lark.Client {
    const { appId, appSecret } = this.credentials;
    // The default cache is shared by the whole process, and would hand one client another's token.
    const cache = new lark.DefaultCache();
    return new lark.Client({
      appId,
      appSecret,
      domain: this.domain,
      cache,
      httpInstance: this.http,
      logger: SILENT_LOGGER,
    });
  }
}

/** The `data` of an answer. */
export function dataOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.object({ data: z.object(shape) }).transform(({ data }) => data);
}
