import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config, Refusal } from '#libs/foundation';
import { DueWork, TenantDb } from '#libs/tenancy';
import { refuseTooManyPaths } from '../importing.js';
import { Intake } from '../intake.js';
import { Workspaces } from '../workspaces.js';
import { fetchCommit, takeIn, upstreamCommitOf } from './following.js';
import { FOLLOW_EVERY_MS, settingsOf, type Upstream } from './upstream.js';
import { Upstreams } from './upstreams.js';

/** A worker's part: keeps each `main` in step with its upstream. */
@Injectable()
export class Follower extends DueWork {
  constructor(
    @Inject(CONFIG) config: Config,
    db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly upstreams: Upstreams,
    private readonly intake: Intake,
  ) {
    super(db, {
      table: 'upstream',
      lookUp: 'tenants_with_due_upstreams',
      leaseMs: config.turns.leaseMs,
    });
  }

  protected async work(tenantId: string, id: string, signal: AbortSignal): Promise<number> {
    const { upstream } = await this.db.run(tenantId, (tx) => settingsOf(tx, id));
    if (!upstream) throw new Error('An upstream has vanished.');
    try {
      const branch = await this.follow(tenantId, id, upstream, signal);
      const sql = 'update upstream set branch = $2, problem = null, synced_at = now() where id = $1';
      await this.db.run(tenantId, (tx) => tx.rows(sql, [id, branch]));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const problem = error.message.replace(/^\w+: (.)/, (_, first: string) => first.toUpperCase());
      await this.db.run(tenantId, (tx) => tx.rows('update upstream set problem = $2 where id = $1', [id, problem]));
    }
    return FOLLOW_EVERY_MS;
  }

  /** Resolves with the branch's name, which a default one can change. */
  private async follow(tenantId: string, id: string, upstream: Upstream, signal: AbortSignal): Promise<string> {
    const repository = this.workspaces.repository(tenantId, id);
    const { remote } = await this.upstreams.open(tenantId, id, upstream, signal);
    const tip = await remote.tipOf(repository.git, upstream.followsDefault ? undefined : upstream.branch);
    if (!tip)
      throw new Refusal('invalid', 'import_no_branch', `The repository has no branch ${upstream.branch} any more.`);
    const main = await repository.main();
    if (tip.commit === (await upstreamCommitOf(repository, main))) return tip.branch;
    await fetchCommit(repository, remote, { commit: tip.commit, known: main }, async (quarantine) => {
      await refuseTooManyPaths(quarantine, tip.commit);
      const { git, objects } = quarantine;
      await this.intake.admitCommits(tenantId, { git, folder: objects, tip: tip.commit, known: main });
    });
    await takeIn(repository, tip.commit, tip.branch);
    return tip.branch;
  }
}
