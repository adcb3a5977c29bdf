import { Module } from '@nestjs/common';
import { AgentsModule } from '#libs/agents';
import { BotsModule } from '#libs/bots';
import { ConversationsModule } from '#libs/conversations';
import { ModelsModule } from '#libs/models';
import { TurnExtensions, TurnRunnerModule, TurnsModule } from '#libs/turns';
import { WorkspacesModule } from '#libs/workspaces';
import { Checks } from './checks/checks.js';
import { SessionExports } from './log/session-export.js';
import { eraseReasons } from './reflect/proposal.js';
import { Reflections } from './reflect/reflections.js';
import { Reflector } from './reflect/reflector.js';
import { Sharing } from './reflect/sharing.js';
import { Player } from './replay/player.js';
import { ReplayRuns } from './replay/replay-runs.js';
import { Replays } from './replay/replays.js';
import { Studies } from './studies/studies.js';

const ENTRANCES = [Checks, Reflections, Replays, SessionExports, Sharing];

/** Asking for replays and reflections, and reading them. */
@Module({
  imports: [BotsModule, ConversationsModule, TurnsModule, WorkspacesModule],
  providers: ENTRANCES,
  exports: ENTRANCES,
})
export class ReflectionModule {
  constructor(extensions: TurnExtensions) {
    extensions.register({ erasePerson: eraseReasons });
  }
}

/** Carrying them out, which only workers do. */
@Module({
  imports: [AgentsModule, BotsModule, ConversationsModule, ModelsModule, TurnRunnerModule, WorkspacesModule],
  providers: [Player, Reflector, ReplayRuns, Studies],
  exports: [Studies],
})
export class StudiesModule {}
