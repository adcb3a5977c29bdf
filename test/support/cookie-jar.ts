import { parseSetCookie, type SetCookie } from 'cookie';
import { Client } from './client.js';

/** Calls the API as the console does: with a browser's cookies, and the header that names one of its sign-ins. */
export class CookieJar extends Client {
  constructor(
    server: { url: string },
    readonly cookies = new Map<string, SetCookie>(),
    /** A company's id, or `operator`. */
    public realm = 'none',
  ) {
    super(server, undefined);
  }

  /** Another tab of the same browser. */
  in(realm: string) {
    return new CookieJar(this.server, this.cookies, realm);
  }

  /** A browser with the cookies as they are now, which tells whether the server has ended what this one only drops. */
  copy() {
    return new CookieJar(this.server, new Map(this.cookies), this.realm);
  }

  /** As a link or a form would, so without the console's header. It follows no redirect. */
  async visit(
    url: string | URL,
    { headers, ...init }: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
  ) {
    const cookie = Array.from(this.cookies.values(), ({ name, value }) => `${name}=${value}`).join('; ');
    const response = await fetch(url, { ...init, redirect: 'manual', headers: { cookie, ...headers } });
    for (const given of response.headers.getSetCookie().map((line) => parseSetCookie(line)))
      if (given.value) this.cookies.set(given.name, given);
      else this.cookies.delete(given.name);
    return response;
  }

  override async request(method: string, path: string, body?: unknown) {
    const response = await this.visit(`${this.server.url}/api/v1${path}`, {
      method,
      headers: { 'content-type': 'application/json', 'x-workmate-console': this.realm },
      body: Buffer.isBuffer(body) ? new Uint8Array(body) : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const type = response.headers.get('content-type') ?? '';
    const text = bytes.toString();
    return { status: response.status, type, bytes, body: type.includes('json') ? JSON.parse(text) : text };
  }

  /** Signs in by one of the ways under `/session`, and turns to the first place that it opens. */
  async enter(way: string, body: object) {
    const { companyIds } = await this.post(`/session/${way}`, body);
    this.realm = companyIds[0] ?? 'operator';
    return this;
  }
}

/** Of an invitation, or of a link that has it after the "#". */
export const codeIn = (text: string) => /(?:\/invite\/|#)([\w-]{20,})/.exec(text)?.[1] ?? '';
