import { type Answer, type App, type Call, randomId } from './platform.js';

type Outcome = App | 'authorization_pending' | 'access_denied' | 'expired_token';

/** How Feishu makes an app for whoever scans a QR code. */
export class FeishuRegistrations {
  private readonly begun: { deviceCode: string; userCode: string; outcome: Outcome }[] = [];

  answer({ url, body }: Call): Answer {
    const form = new URLSearchParams(body.toString());
    if (form.get('action') === 'begin') {
      const [deviceCode, userCode] = [randomId('device-'), randomId('')];
      this.begun.push({ deviceCode, userCode, outcome: 'authorization_pending' });
      const verification_uri_complete = `${url.origin}/page/launcher?user_code=${userCode}`;
      return { body: { device_code: deviceCode, verification_uri_complete, interval: 1, expires_in: 600 } };
    }
    const outcome = this.begun.find(({ deviceCode }) => deviceCode === form.get('device_code'))?.outcome;
    if (typeof outcome !== 'object') return { status: 400, body: { error: outcome ?? 'expired_token' } };
    const user_info = { open_id: randomId('ou_'), tenant_brand: 'feishu' };
    return { body: { client_id: outcome.id, client_secret: outcome.secret, user_info } };
  }

  /** Decides what becomes of the code in a QR code's URL. */
  settle(url: string, outcome: Outcome) {
    const code = new URL(url).searchParams.get('user_code');
    const registration = this.begun.find(({ userCode }) => userCode === code);
    if (!registration) throw new Error(`No registration has begun for ${url}`);
    registration.outcome = outcome;
  }
}
