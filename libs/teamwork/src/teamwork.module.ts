import { type DynamicModule, Module, type OnModuleInit } from '@nestjs/common';
import { BotsModule } from '#libs/bots';
import { ChatCommands, ConversationsModule } from '#libs/conversations';
import { TurnExtensions, TurnsModule } from '#libs/turns';
import { stopChains } from './chains/stopping.js';
import { Tasks, tasksCommand } from './chains/tasks.js';
import { Chief } from './delegation/chief.js';
import { Delegations } from './delegation/delegations.js';
import { Results } from './delegation/results.js';
import { CheckIns } from './goals/check-ins.js';
import { goalsCommand } from './goals/goals-in-chat.js';
import { Goals } from './goals/goals.js';
import { Groups, GroupTalk } from './groups/groups.js';
import { Rounds } from './groups/hearing.js';
import { eraseOrders, passOnOrders } from './members.js';
import { Summons } from './summons.js';
import { Teamwork } from './teamwork.js';
import { Hooks } from './time/hooks.js';
import { ScheduleRuns } from './time/schedule-runs.js';
import { schedulesCommand, timeZoneCommand } from './time/schedules-in-chat.js';
import { Schedules } from './time/schedules.js';

const ENTRANCES = [Goals, Groups, GroupTalk, Hooks, Schedules, Tasks];

/** What people do with the team, through the API and in chat. */
@Module({ imports: [ConversationsModule, TurnsModule], providers: [...ENTRANCES, Summons], exports: ENTRANCES })
export class TeamModule implements OnModuleInit {
  constructor(
    private readonly commands: ChatCommands,
    private readonly extensions: TurnExtensions,
  ) {}

  /** `inbox` provides the built-in channel. */
  static with(inbox: DynamicModule): DynamicModule {
    return { module: TeamModule, imports: [inbox] };
  }

  onModuleInit(): void {
    this.commands.register(tasksCommand, schedulesCommand, goalsCommand, timeZoneCommand);
    this.extensions.register({ alsoStopping: stopChains, passOn: passOnOrders, erasePerson: eraseOrders });
  }
}

/** What the team does by itself, which only workers run. */
@Module({
  imports: [BotsModule, ConversationsModule, TurnsModule],
  providers: [CheckIns, Chief, Delegations, Groups, Results, Rounds, ScheduleRuns, Summons, Teamwork],
  exports: [Teamwork],
})
export class TeamworkModule {}
