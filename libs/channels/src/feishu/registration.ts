import { gzipSync } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import getRawBody from 'raw-body';
import { z } from 'zod';
import { Outbound, parseJson, Refusal } from '#libs/foundation';
import { Tickets } from '#libs/tenancy';
import type { FeishuCredentials } from '../credentials.js';
import { FEISHU_GUIDE } from '../guides.js';
import { OWN_SERVERS, refuseUnknownServer } from '../servers.js';

const [FEISHU, LARK] = OWN_SERVERS.feishu;
const ACCOUNTS: Record<string, string> = {
  [FEISHU]: 'https://accounts.feishu.cn',
  [LARK]: 'https://accounts.larksuite.com',
};
const PATIENCE_MS = 15_000;

const Begun = z.object({
  device_code: z.string(),
  verification_uri_complete: z.url({ protocol: /^https?$/ }),
  interval: z.number().min(1).default(5),
  expires_in: z.number().max(3600).default(600),
});
const Polled = z.object({
  client_id: z.string().optional(),
  client_secret: z.string().optional(),
  user_info: z.object({ tenant_brand: z.string().optional() }).optional(),
  error: z.string().optional(),
});
const Pending = z.object({ deviceCode: z.string(), apiUrl: z.string() });

const expired = (): Refusal =>
  new Refusal('conflict', 'registration_expired', 'The QR code has expired. Get a new one.');

/**
 * Has Feishu make an app for whoever scans a QR code. The SDK's own `registerApp` would poll from one process, past the
 * guard on outbound addresses, so its two calls are made here.
 */
@Injectable()
export class FeishuRegistrations {
  constructor(
    private readonly outbound: Outbound,
    private readonly tickets: Tickets,
  ) {}

  async begin(
    bot: { id: string; name: string },
    apiUrl: string = FEISHU,
  ): Promise<{ url: string; ticket: string; seconds: number }> {
    refuseUnknownServer({ platform: 'feishu', apiUrl }, this.outbound);
    const form = {
      action: 'begin',
      archetype: 'PersonalAgent',
      auth_method: 'client_secret',
      request_user_info: 'open_id',
    };
    const begun = await this.call(apiUrl, form, Begun);
    const { scopes, events, callbacks } = FEISHU_GUIDE;
    const addons = {
      scopes: { tenant: scopes },
      events: { items: { tenant: events } },
      callbacks: { items: callbacks },
    };
    const url = new URL(begun.verification_uri_complete);
    const wishes = {
      from: 'sdk',
      source: 'node-sdk/workmate',
      tp: 'sdk',
      name: bot.name,
      addons: gzipSync(JSON.stringify(addons)).toString('base64url'),
      createOnly: 'true',
    };
    for (const [name, value] of Object.entries(wishes)) url.searchParams.set(name, value);
    const ticket = this.tickets.issue(
      `registration for ${bot.id}`,
      { deviceCode: begun.device_code, apiUrl },
      begun.expires_in * 1000,
    );
    return { url: url.href, ticket, seconds: begun.interval };
  }

  /** Undefined until the code has been scanned and confirmed. */
  async poll(botId: string, ticket: string): Promise<FeishuCredentials | undefined> {
    const pending = this.tickets.open(`registration for ${botId}`, ticket, Pending);
    if (!pending) throw expired();
    return this.ask(pending);
  }

  private async ask({ deviceCode, apiUrl }: z.infer<typeof Pending>): Promise<FeishuCredentials | undefined> {
    const {
      client_id: appId,
      client_secret: appSecret,
      user_info,
      error,
    } = await this.call(apiUrl, { action: 'poll', device_code: deviceCode }, Polled);
    if (user_info?.tenant_brand === 'lark' && apiUrl === FEISHU) return this.ask({ deviceCode, apiUrl: LARK });
    if (appId && appSecret) return { platform: 'feishu', transport: 'socket', appId, appSecret, apiUrl };
    if (!error || error === 'authorization_pending' || error === 'slow_down') return undefined;
    throw error === 'access_denied'
      ? new Refusal('conflict', 'registration_denied', 'The app was turned down in Feishu.')
      : expired();
  }

  /** Feishu says "not yet" with a 400, so the status tells nothing. */
  private async call<Answer>(apiUrl: string, form: Record<string, string>, schema: z.ZodType<Answer>): Promise<Answer> {
    try {
      const { body } = await this.outbound.request(`${ACCOUNTS[apiUrl] ?? apiUrl}/oauth/v1/app/registration`, {
        method: 'POST',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
        body: new URLSearchParams(form).toString(),
        signal: AbortSignal.timeout(PATIENCE_MS),
        silenceMs: PATIENCE_MS,
      });
      return schema.parse(parseJson(await getRawBody(body, { limit: '1mb', encoding: 'utf-8' })));
    } catch {
      throw new Refusal(
        'upstream',
        'platform_unreachable',
        'Feishu does not answer. Try again, or set the app up by hand.',
      );
    }
  }
}
