import { createParamDecorator, Injectable } from '@nestjs/common';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Request, Response } from 'express';
import { validate as isUuid } from 'uuid';
import { PublicUrl } from '#libs/foundation';
import { JOURNEY_MS, OPERATORS, SIGN_IN_MS, type SignIn } from '#libs/identity';

/**
 * Cookies count only beside this header, which no other site can make a browser send, as the API allows no other origin.
 * Its value says which of the browser's sign-ins is meant, so two tabs can show two companies.
 */
export const CONSOLE_HEADER = 'x-workmate-console';

const JOURNEY = 'journey';
const MOST_SIGN_INS = 30;

/** The database reads an id in any letter case, but locks, folders and keys are named after its one spelling. */
const isRealm = (name: string): boolean => name === OPERATORS || (isUuid(name) && name === name.toLowerCase());

export interface Browser {
  request: Request;
  response: Response;
}

export const CurrentBrowser = createParamDecorator((_data, context): Browser => {
  const http = context.switchToHttp();
  return { request: http.getRequest<Request>(), response: http.getResponse<Response>() };
});

@Injectable()
export class Cookies {
  constructor(private readonly url: PublicUrl) {}

  signIns(request: Request): SignIn[] {
    if (request.headers[CONSOLE_HEADER] === undefined) return [];
    return Object.entries(this.read(request))
      .flatMap(([realm, secret]) => (isRealm(realm) ? [{ realm, secret }] : []))
      .slice(0, MOST_SIGN_INS);
  }

  signIn(request: Request, realm = request.headers[CONSOLE_HEADER]): SignIn | undefined {
    return this.signIns(request).find((signIn) => signIn.realm === realm);
  }

  keep(response: Response, { realm, secret }: SignIn): void {
    this.write(response, realm, secret, SIGN_IN_MS, 'strict');
  }

  drop(response: Response, realm: string): void {
    this.write(response, realm, '', 0, 'strict');
  }

  /** It has to come back with the browser from the identity provider's site. */
  keepJourney(response: Response, ticket: string): void {
    this.write(response, JOURNEY, ticket, JOURNEY_MS, 'lax');
  }

  takeJourney({ request, response }: Browser): string {
    this.drop(response, JOURNEY);
    return this.read(request)[JOURNEY] ?? '';
  }

  /** A browser takes a cookie with this prefix only from the host itself, and never from a neighbouring one. */
  private get prefix(): string {
    return `${this.url.isHttps ? '__Host-' : ''}workmate-`;
  }

  private read(request: Request): Record<string, string> {
    const { prefix } = this;
    const own = Object.entries(parseCookie(request.headers.cookie ?? '')).filter(([name]) => name.startsWith(prefix));
    return Object.fromEntries(own.map(([name, value = '']) => [name.slice(prefix.length), value]));
  }

  private write(response: Response, name: string, value: string, lifeMs: number, sameSite: 'strict' | 'lax'): void {
    const terms = { maxAge: lifeMs / 1000, path: '/', httpOnly: true, secure: this.url.isHttps, sameSite };
    response.append('set-cookie', stringifySetCookie({ name: this.prefix + name, value, ...terms }));
  }
}
