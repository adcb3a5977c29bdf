import { Inject, Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { CHANGES, CodedError, CONFIG, type Config, inSpan } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import { startDueReflections } from '../reflect/plan.js';
import { Reflector } from '../reflect/reflector.js';
import { ReplayRuns } from '../replay/replay-runs.js';
import { type Claimed, claimStudy, Interrupted, Study } from './study.js';

/** Each has a sandbox and an agent, beside the worker's turns. */
const AT_ONCE = 2;
const LAST_ATTEMPT = 3;

const GIVEN_UP = new CodedError('interrupted', 'It was interrupted more than twice, so it was not started again.');
const INTERNAL = {
  code: 'internal_error',
  message: "Something went wrong inside Workmate. The operator's log has more.",
};

/** Carries out replays and reflections. */
@Injectable()
export class Studies implements OnModuleDestroy {
  private readonly logger = new Logger(Studies.name);
  private readonly running = new Map<Study, Promise<void>>();
  private claiming: Promise<unknown> = Promise.resolve();
  private isStopping = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly replays: ReplayRuns,
    private readonly reflector: Reflector,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_reflections'))
      await this.db.run(tenantId, startDueReflections);
    await this.startSome();
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await this.claiming;
    for (const study of this.running.keys()) study.interrupt();
    await Promise.all(this.running.values());
  }

  /** In no fixed order, so that one tenant's long list keeps no other waiting. */
  private startSome(): Promise<unknown> {
    const claim = async (): Promise<void> => {
      const due = this.isStopping ? [] : await this.db.lookUp('tenants_with_due_studies');
      const from = Math.floor(Math.random() * due.length);
      for (const tenantId of [...due.slice(from), ...due.slice(0, from)]) {
        if (this.running.size >= AT_ONCE) return;
        const claimed = await this.db.run(tenantId, (tx) => claimStudy(tx, this.config.turns.leaseMs));
        if (claimed) this.start(tenantId, claimed);
      }
    };
    return (this.claiming = this.claiming
      .then(claim)
      .catch((err: unknown) => this.logger.warn({ err }, 'studies could not be claimed')));
  }

  private start(tenantId: string, claimed: Claimed): void {
    const study = new Study(this.db, tenantId, claimed, this.config.turns.leaseMs);
    const done = inSpan(claimed.kind, { parent: null, attributes: { 'workmate.tenant.id': tenantId } }, () =>
      this.run(study),
    )
      .catch((err: unknown) => {
        if (!(err instanceof Interrupted))
          this.logger.warn({ err, tenantId, ...claimed }, 'a study was cut off, and will be taken up again');
      })
      .finally(() => {
        study.interrupt();
        this.running.delete(study);
        void this.startSome();
      });
    this.running.set(study, done);
  }

  private async run(study: Study): Promise<void> {
    const { id, kind, attempts } = study.claimed;
    const subject = kind === 'replay' ? this.replays : this.reflector;
    await study.write((tx) =>
      tx.rows(`update ${kind} set status = 'running' where id = $1 and status = 'queued'`, [id]),
    );
    const problem = await (attempts > LAST_ATTEMPT ? Promise.reject(GIVEN_UP) : subject.run(study)).catch(
      (err: unknown) => {
        study.signal.throwIfAborted();
        if (err instanceof CodedError) return { code: err.code, message: err.message };
        this.logger.error({ err, id, kind }, 'a study failed');
        return INTERNAL;
      },
    );
    await study.write(async (tx) => {
      if (problem) await subject.fail(tx, id, problem);
      await study.finish(tx);
      await tx.rows(`select pg_notify('${CHANGES}', $1)`, [id]);
    });
  }
}
