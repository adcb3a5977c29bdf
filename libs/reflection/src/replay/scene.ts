import { aborted } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { type AgentListener, actOf, judge, RunningCalls } from '#libs/agents';
import { cappedPayload } from '#libs/audit';
import type { BotSettings } from '#libs/bots';
import type { Config } from '#libs/foundation';
import { ModelProxy, type ServedModel, TurnGateway } from '#libs/gateway';
import type { Mask } from '#libs/masking';
import { type ModelRequest, playBack } from '#libs/models';
import type { Seating } from '#libs/runtimes';
import { Narration } from '#libs/turn-view';
import { Watchdog } from '#libs/turns';
import type { Exchange } from '../log/recording.js';
import { stepsOf } from '../log/steps.js';
import type { RecordedWorld } from './recorded-world.js';

/** A replay may run on a slower machine than its turn did. */
const LINGER_SLACK_MS = 2000;
/** An agent may ask its model again before it has reported how its last step went. */
const CATCH_UP_MS = 30_000;

/** The agent has come to where its record stops. */
export class EndOfRecord extends Error {}

/** How a turn is played, where that is not as it was recorded. */
export interface Improvisation {
  settings: Pick<BotSettings, 'tier' | 'safeCommands'>;
  call: ServedModel['call'];
}

interface Means {
  exchange: Exchange;
  model: Omit<ServedModel, 'call'>;
  live: Improvisation | undefined;
  world: RecordedWorld;
  seating: Seating;
  token: string;
  mask: Mask;
  limits: Config['turns'];
  signal: AbortSignal;
}

/** One prompt being played: what its agent is served, and what that does. */
export class Scene implements AgentListener {
  readonly gateway: TurnGateway;
  readonly watchdog: Watchdog;
  /** As the log would have them. */
  readonly updates: unknown[] = [];
  readonly narration = new Narration();
  /** How many of the recorded responses the agent has asked for, or one more. */
  asked = 0;
  private readonly calls = new RunningCalls();
  private linger: NodeJS.Timeout | undefined;
  private isPastRecord = false;

  constructor(private readonly means: Means) {
    const { model, live, world, token, limits, signal } = means;
    signal.throwIfAborted();
    this.watchdog = new Watchdog(limits, [signal]);
    const served = { ...model, call: live?.call ?? ((request: ModelRequest) => this.playNext(request)) };
    const watcher = { beforeToolCall: () => Promise.resolve(), giveUp: (reason: Error) => this.watchdog.stop(reason) };
    this.gateway = new TurnGateway(
      token,
      new ModelProxy(served, live ? limits.stepLimit : Infinity, watcher),
      world.tools,
      world.outside,
    );
  }

  onUpdate(update: Parameters<AgentListener['onUpdate']>[0]): void {
    this.watchdog.heard(JSON.stringify(update).length);
    this.narration.add(update);
    this.calls.note(update);
    if (update.sessionUpdate.startsWith('tool_call'))
      this.updates.push(JSON.parse(cappedPayload(this.means.mask.value(update)).body));
    if (this.isPastRecord) this.endOnceCaughtUp();
  }

  mayUse(request: ToolCallUpdate): boolean {
    const { live, world, seating } = this.means;
    const [toolCall, checkout] = [this.calls.whole(request), seating.sessionPlace.cwd];
    const verdict = live
      ? judge(
          live.settings.tier,
          toolCall,
          checkout,
          [seating.attachmentsFolder, seating.approvedFolder],
          live.settings.safeCommands,
        )
      : 'ask';
    const allowed = verdict === 'ask' ? world.leaveFor(toolCall, checkout) : verdict === 'allow';
    if (allowed !== undefined) return allowed;
    if (this.isAtCut) this.watchdog.stop(new EndOfRecord());
    else world.refuse(`Leave for: ${actOf(toolCall, checkout).detail}`);
    return false;
  }

  pick({ message }: { message: string }): Promise<undefined> {
    this.means.world.refuse(`A person's choice: ${message}`);
    return Promise.resolve(undefined);
  }

  onExit(): void {}

  close(): Promise<void> {
    clearTimeout(this.linger);
    // A request beyond the record is held until this.
    this.watchdog.stop(new EndOfRecord());
    this.watchdog.dispose();
    return this.gateway.close();
  }

  /** The recorded prompt was stopped or failed, somewhere after the response that was served last. */
  private get isAtCut(): boolean {
    const { live, exchange } = this.means;
    return !live && exchange.answer === undefined && this.asked >= exchange.responses.length;
  }

  private async playNext(request: ModelRequest): Promise<void> {
    const { exchange, model } = this.means;
    const response = exchange.responses[this.asked++];
    if (response === undefined) {
      this.endOnceCaughtUp();
      return aborted(this.watchdog.signal, this);
    }
    await playBack(model.api, response, request);
    if (this.isAtCut) this.linger = setTimeout(() => this.endOnceCaughtUp(), exchange.lingerMs + LINGER_SLACK_MS);
  }

  private endOnceCaughtUp(): void {
    const ended = (updates: unknown[]): number =>
      stepsOf(updates).filter(({ status }) => status !== 'unfinished').length;
    if (ended(this.updates) >= ended(this.means.exchange.updates)) return this.watchdog.stop(new EndOfRecord());
    if (this.isPastRecord) return;
    this.isPastRecord = true;
    clearTimeout(this.linger);
    this.linger = setTimeout(() => this.watchdog.stop(new EndOfRecord()), CATCH_UP_MS);
  }
}
