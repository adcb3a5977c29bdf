import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Inject,
  Injectable,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth } from '@nestjs/swagger';
import type { Request } from 'express';
import { CONFIG, type Config, isSameSecret, Refusal } from '#libs/foundation';
import {
  type Action,
  type Actor,
  Credentials,
  OPERATORS,
  Operators,
  signedOut,
  SignIns,
  type SubjectName,
} from '#libs/identity';
import { CONSOLE_HEADER, Cookies } from './browser.js';
import { RequestRate } from './request-rate.js';

const Access = Reflector.createDecorator<'probe' | 'anyone' | 'console' | 'operator' | [Action, SubjectName]>();

/** For anyone, as often as they like. */
export const ForProbes = (): MethodDecorator & ClassDecorator => Access('probe');
export const ForAnyone = (): MethodDecorator & ClassDecorator => Access('anyone');
/** For a browser, signed in or not. */
export const ForConsole = (): MethodDecorator & ClassDecorator => Access('console');
export const ForOperator = (): MethodDecorator & ClassDecorator =>
  applyDecorators(Access('operator'), ApiBearerAuth('operator'));

/** The kind of act that a route is. Whether the member may do it to this very object is checked where it is loaded. */
export const Needs = (action: Action, subject: SubjectName): MethodDecorator & ClassDecorator =>
  applyDecorators(Access([action, subject]), ApiBearerAuth('member'));

const actors = new WeakMap<Request, Actor>();
const operators = new WeakMap<Request, string>();

/** Whom the guard has let in. An operator is named by their id, or as `token`. */
export function callerOf(request: Request): Actor | { operator: string } | undefined {
  const operator = operators.get(request);
  return operator ? { operator } : actors.get(request);
}

export const CurrentActor = createParamDecorator((_data, context) =>
  actors.get(context.switchToHttp().getRequest<Request>()),
);

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly reflector: Reflector,
    private readonly credentials: Credentials,
    private readonly signIns: SignIns,
    private readonly operators: Operators,
    private readonly cookies: Cookies,
    private readonly rate: RequestRate,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = this.reflector.getAllAndOverride(Access, [context.getHandler(), context.getClass()]);
    if (!access) throw new Error('A route must say who may call it.');
    if (access === 'probe') return true;

    const request = context.switchToHttp().getRequest<Request>();
    const isConsole = request.headers[CONSOLE_HEADER] !== undefined;
    if (access === 'anyone' || access === 'console') {
      this.rate.countStranger(request);
      if (access === 'anyone' || isConsole) return true;
      throw new Refusal('forbidden', 'console_only', 'This route is for the console. Programs use a token.');
    }
    const token = /^Bearer\s+(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token && !isConsole) {
      this.rate.countStranger(request);
      throw new Refusal(
        'unauthenticated',
        'token_required',
        'Send a token in the header "Authorization: Bearer TOKEN".',
      );
    }
    const claim = token ?? request.headers.cookie ?? '';
    if (access === 'operator') {
      operators.set(request, await this.rate.checking(request, claim, () => this.requireOperator(request, token)));
      return true;
    }
    const actor = await this.rate.checking(request, claim, () =>
      token ? this.credentials.authenticate(token) : this.signedInMember(request),
    );
    this.rate.countMember(actor.member.id);
    if (actor.ability.cannot(...access)) throw actor.forbidden(...access);
    actors.set(request, actor);
    return true;
  }

  private signedInMember(request: Request): Promise<Actor> {
    const signIn = this.cookies.signIn(request);
    return signIn ? this.signIns.authenticate(signIn) : Promise.reject(signedOut());
  }

  private async requireOperator(request: Request, token: string | undefined): Promise<string> {
    if (token) {
      if (isSameSecret(token, this.config.operatorToken)) return 'token';
      throw new Refusal('unauthenticated', 'invalid_token', "This route takes the operator's token.");
    }
    const signIn = this.cookies.signIn(request, OPERATORS);
    const operator = signIn && (await this.operators.signedIn(signIn.secret));
    if (!operator) throw signedOut();
    return operator.id;
  }
}
