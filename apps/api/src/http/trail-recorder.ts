import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { Request } from 'express';
import { concatMap, type Observable } from 'rxjs';
import { type Act, record } from '#libs/audit';
import { TenantDb } from '#libs/tenancy';
import { callerOf } from './access.js';
import { dataOf, hasChanged, isRecorded, routeName } from './route-acts.js';

/** Puts each change that was made through a route into its tenant's audit trail, before the caller is told that it worked. */
@Injectable()
export class TrailRecorder implements NestInterceptor {
  constructor(private readonly db: TenantDb) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<Request>();
    const route = routeName(request.method, (request.route as { path: string }).path);
    if (!isRecorded(route)) return next.handle();
    return next.handle().pipe(
      concatMap(async (answer) => {
        await this.add(request, route, dataOf({ route, params: request.params, body: request.body, answer }));
        return answer;
      }),
    );
  }

  private async add(request: Request, route: string, data: NonNullable<Act['data']>): Promise<void> {
    const caller = callerOf(request);
    if (!caller || !hasChanged(data)) return;
    const action = 'settings_changed';
    if ('operator' in caller) {
      // The operator's other routes concern no tenant.
      const tenantId = route.includes(' /operator/tenants') ? (data.tenant ?? data.id) : undefined;
      if (typeof tenantId === 'string')
        await this.db.run(tenantId, (tx) => record(tx, { action, actorId: null, data: { ...data, ...caller } }));
      return;
    }
    const actorId = caller.member.id;
    const memberId = / \/(me|tokens)\b/.test(route)
      ? actorId
      : route.includes(' /members/{id}')
        ? String(data.id)
        : null;
    await this.db.run(caller.tenantId, (tx) => record(tx, { action, actorId, memberId, data }));
  }
}
