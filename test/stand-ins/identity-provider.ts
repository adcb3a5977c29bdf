import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider, { type Adapter, type AdapterPayload } from 'oidc-provider';

export interface Account {
  sub: string;
  email: string;
  email_verified?: boolean;
  name?: string;
}

/** The library's own pages load a font from outside. */
const LOGIN_PAGE = `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Identity provider</title><link rel="icon" href="data:,">
<main><h1>Identity provider</h1><form method="post">
<label>E-mail <input name="email" autofocus></label> <button>Sign in</button>
</form></main></html>`;

/** The library's own store is shared by the whole process, and warns at each start. */
function newStore(): Adapter {
  const kept = new Map<string, AdapterPayload>();
  return {
    upsert: async (id, payload) => void kept.set(id, payload),
    find: async (id) => kept.get(id),
    findByUid: async (uid) => kept.values().find((payload) => payload.uid === uid),
    findByUserCode: async () => undefined,
    consume: async (id) => void kept.set(id, { ...kept.get(id), consumed: Math.floor(Date.now() / 1000) }),
    destroy: async (id) => void kept.delete(id),
    async revokeByGrantId(grantId) {
      for (const [id, payload] of kept) if (payload.grantId === grantId) kept.delete(id);
    },
  };
}

/** A real OpenID Connect provider on loopback, with one client. Its login page asks only for a known address. */
export class IdentityProvider {
  readonly clientId = 'workmate';
  readonly clientSecret = `secret+/${randomUUID()}`;
  readonly issuer: string;
  private readonly accounts: Account[] = [];
  private readonly provider: Provider;

  private constructor(
    private readonly server: Server,
    redirectUri: string,
  ) {
    this.issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    this.provider = new Provider(this.issuer, {
      adapter: (_model) => newStore(),
      clients: [{ client_id: this.clientId, client_secret: this.clientSecret, redirect_uris: [redirectUri] }],
      jwks: { keys: [{ ...privateKey.export({ format: 'jwk' }) }] },
      cookies: { keys: [randomUUID()] },
      claims: { email: ['email', 'email_verified'], profile: ['name'] },
      features: { devInteractions: { enabled: false }, rpInitiatedLogout: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, id) => {
        const account = this.accounts.find(({ sub }) => sub === id);
        return account && { accountId: id, claims: () => ({ ...account }) };
      },
      renderError: (context, problem) => void (context.body = problem),
    });
    const serve = this.provider.callback();
    server.on('request', (request, response) => {
      if (!request.url?.startsWith('/interaction/')) return void serve(request, response);
      this.logIn(request, response).catch((error) => response.writeHead(400).end(String(error)));
    });
  }

  static async start(redirectUri: string) {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new IdentityProvider(server, redirectUri);
  }

  /** What is changed in the result shows at the next sign-in. Of two with one address, the later one signs in. */
  person(email: string, claims: Partial<Account> = {}) {
    const account: Account = { sub: randomUUID(), email, email_verified: true, ...claims };
    this.accounts.push(account);
    return account;
  }

  /** Goes through the login page without a real browser. Resolves with the address that it is sent back to. */
  async signIn(browser: { visit(url: URL, init?: object): Promise<Response> }, start: string, email: string) {
    let url = new URL(start);
    while (url.origin === this.issuer) {
      let response = await browser.visit(url);
      if (response.ok) response = await browser.visit(url, { method: 'POST', body: new URLSearchParams({ email }) });
      const location = response.headers.get('location');
      if (!location) throw new Error(`The identity provider answered ${response.status}: ${await response.text()}`);
      url = new URL(location, url);
    }
    return url;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async logIn(request: IncomingMessage, response: ServerResponse) {
    const email = new URLSearchParams(await text(request)).get('email');
    const accountId = this.accounts.findLast((account) => account.email === email)?.sub;
    if (!accountId) return void response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    const grant = new this.provider.Grant({ accountId, clientId: this.clientId });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await this.provider.interactionFinished(request, response, result);
  }
}
