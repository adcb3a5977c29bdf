import { Injectable } from '@nestjs/common';
import { type Bot, botById, lastCommitOf } from '#libs/bots';
import { notFound } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { findTurn } from '#libs/turns';
import { Workspaces } from '#libs/workspaces';
import { selectChecks } from '../checks/check.js';
import type { Study } from '../studies/study.js';
import { Player } from './player.js';
import { endReplay, selectReplays } from './replay.js';
import type { Verdict } from './report.js';
import type { Variant } from './script.js';

/** Carries out a replay that someone has asked for. */
@Injectable()
export class ReplayRuns {
  constructor(
    private readonly player: Player,
    private readonly workspaces: Workspaces,
  ) {}

  async run(study: Study): Promise<undefined> {
    const assignment = await study.write(async (tx) => {
      const [replay] = await selectReplays(tx, 'id = $1', [study.claimed.id]);
      const turn = replay && (await findTurn(tx, replay.turnId));
      if (!turn) throw notFound('turn');
      if (replay.status === 'done') return undefined;
      if (replay.revision === null) return { replay };
      const [check] = await selectChecks(tx, 'id = $1', [replay.checkId]);
      const bot = await botById(tx, turn.botId, replay.revision);
      return { replay, variant: await this.variantOf(tx, bot), expectations: check?.expectations };
    });
    if (assignment) await this.player.play(study, assignment);
    return undefined;
  }

  fail(tx: TenantTx, id: string, error: Verdict['error']): Promise<void> {
    return endReplay(tx, id, { error });
  }

  /** With the instructions that the revision last had. */
  private async variantOf(tx: TenantTx, bot: Bot): Promise<Variant> {
    const instructionsCommit =
      (await lastCommitOf(tx, bot)) ?? (await this.workspaces.repository(tx.tenantId, bot.workspaceId).main());
    return { settings: bot.settings, instructionsCommit };
  }
}
