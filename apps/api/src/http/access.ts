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
import { type Action, type Actor, Credentials, type SubjectName } from '#libs/identity';

const Access = Reflector.createDecorator<'anyone' | 'operator' | [Action, SubjectName]>();

export const ForAnyone = (): MethodDecorator & ClassDecorator => Access('anyone');
export const ForOperator = (): MethodDecorator & ClassDecorator =>
  applyDecorators(Access('operator'), ApiBearerAuth('operator'));

/** The kind of act that a route is. Whether the member may do it to this very object is checked where it is loaded. */
export const Needs = (action: Action, subject: SubjectName): MethodDecorator & ClassDecorator =>
  applyDecorators(Access([action, subject]), ApiBearerAuth('member'));

const actors = new WeakMap<Request, Actor>();

export const CurrentActor = createParamDecorator((_data, context) =>
  actors.get(context.switchToHttp().getRequest<Request>()),
);

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly reflector: Reflector,
    private readonly credentials: Credentials,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = this.reflector.getAllAndOverride(Access, [context.getHandler(), context.getClass()]);
    if (!access) throw new Error('A route must say who may call it.');
    if (access === 'anyone') return true;

    const request = context.switchToHttp().getRequest<Request>();
    const token = /^Bearer\s+(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token)
      throw new Refusal(
        'unauthenticated',
        'token_required',
        'Send a token in the header "Authorization: Bearer TOKEN".',
      );
    if (access === 'operator') {
      if (isSameSecret(token, this.config.operatorToken)) return true;
      throw new Refusal('unauthenticated', 'invalid_token', "This route takes the operator's token.");
    }
    const actor = await this.credentials.authenticate(token);
    if (actor.ability.cannot(...access)) throw actor.forbidden(...access);
    actors.set(request, actor);
    return true;
  }
}
