import { Readable } from 'node:stream';
import * as client from 'openid-client';
import getRawBody from 'raw-body';
import { z } from 'zod';
import { displayName, email, type Outbound, Refusal } from '#libs/foundation';

const PATIENCE_SECONDS = 10;

export interface RelyingParty {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** What the browser carries to the provider and back. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

const Claims = z.object({
  sub: z.string().min(1).max(255),
  email: email.optional().catch(undefined),
  email_verified: z.union([z.boolean(), z.stringbool()]).optional(),
  name: displayName.optional().catch(undefined),
});
export type Claims = z.infer<typeof Claims>;

/** One company's identity provider, reached through the guard on outbound addresses. */
export class OpenIdProvider {
  private constructor(private readonly configuration: client.Configuration) {}

  static async discover({ issuer, clientId, clientSecret }: RelyingParty, outbound: Outbound): Promise<OpenIdProvider> {
    const url = new URL(issuer);
    const isListed = outbound.isListed(url);
    if (url.protocol !== 'https:' && !isListed)
      throw new Refusal('invalid', 'invalid_input', 'issuer: must start with https://');
    await outbound.refusePrivate(issuer);
    const authenticate: client.ClientAuth = (server, ...rest) => {
      const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
      return (takesBasic ? client.ClientSecretBasic : client.ClientSecretPost)(clientSecret)(server, ...rest);
    };
    const configuration = await client
      .discovery(new URL(`${issuer}/.well-known/openid-configuration`), clientId, undefined, authenticate, {
        timeout: PATIENCE_SECONDS,
        execute: isListed ? [client.allowInsecureRequests] : [],
        [client.customFetch]: async (address, options) => {
          const response = await outbound.fetch(address, options as Parameters<Outbound['fetch']>[1]);
          return new Response(await limitedBody(response.body), {
            status: response.status,
            headers: [...response.headers],
          });
        },
      })
      .catch(() => undefined);
    // Some issuers end with a slash, which is not kept of what people paste.
    if (configuration?.serverMetadata().issuer.replace(/\/+$/, '') !== issuer)
      throw new Refusal(
        'invalid',
        'issuer_unreachable',
        `issuer: ${issuer}/.well-known/openid-configuration does not answer as an OpenID Connect provider of that name.`,
      );
    return new OpenIdProvider(configuration);
  }

  async authorization(redirectUri: string): Promise<{ url: string; checks: Checks }> {
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(this.configuration, {
      redirect_uri: redirectUri,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  }

  /** Many providers leave the address out of the ID token. */
  async identify(callback: URL, { state, nonce, verifier }: Checks): Promise<Claims> {
    const tokens = await client.authorizationCodeGrant(this.configuration, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = Claims.parse(tokens.claims());
    if (claims.email || !this.configuration.serverMetadata().userinfo_endpoint) return claims;
    return Claims.parse(await client.fetchUserInfo(this.configuration, tokens.access_token, claims.sub));
  }
}

/** A tenant chooses this server, and all tenants share the process that reads it. */
function limitedBody(body: Awaited<ReturnType<Outbound['fetch']>>['body']): Promise<string | null> {
  return body ? getRawBody(Readable.fromWeb(body), { limit: '1mb', encoding: 'utf-8' }) : Promise.resolve(null);
}
