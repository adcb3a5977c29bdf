import { AgentClient, dialAgent } from '#libs/agents';
import { CodedError, estimateTokens, inSpan, sha256 } from '#libs/foundation';
import { listed } from '#libs/gateway';
import type { Launch } from '#libs/runner-protocol';
import { type Seating, seatingAt } from '#libs/runtimes';
import {
  asTold,
  type Evidence,
  INTERRUPTED,
  news,
  overflowNote,
  PAUSED,
  PAUSED_AND_OVERTAKEN,
  request,
  RULES_VERSION,
  STOPPED,
  THREAD_MISSING,
} from '#libs/sessions';
import { Narration } from '#libs/turn-view';
import { WORDS } from '../words.js';
import { AgentRequests } from './agent-requests.js';
import { AgentSpans } from './agent-spans.js';
import { aheadKey } from './head-start.js';
import { launchModelOf } from './launch-model.js';
import type { ShownImage } from './material.js';
import { TurnSession } from './turn-session.js';
import { UpdateLog } from './update-log.js';
import type { Workplace } from './workplace.js';

/** In one turn. An agent that floods its context each time would otherwise be summarized until its steps run out. */
const MOST_OVERFLOWS = 10;
const MOST_SHRINKINGS = 2;

interface Attached {
  client: AgentClient;
  agentSessionId: string;
}

/** The agent, for the length of a turn: attached to if it is warm, else started, and then resumed or given a new session. */
export class TurnAgent {
  private readonly session: TurnSession;
  private readonly updates: UpdateLog;
  private readonly spans: AgentSpans;
  private readonly seating: Seating;
  private narration = new Narration();
  /** What only an agent that was started in this turn is told. */
  private briefing: string[] = [];
  private attached: Attached | undefined;
  private toolsBeforeOverflow: Evidence['tools'] | undefined;

  constructor(
    private readonly place: Workplace,
    /** The commit of the paused work that it finds in its checkout. */
    private readonly takenUp: string | undefined,
    /** Aborts when the turn has no more use for it. */
    private readonly over: AbortSignal,
  ) {
    const { claim, model, runtime, desk, gateway, log, reach } = place;
    this.session = new TurnSession(place);
    this.updates = new UpdateLog(log);
    this.spans = new AgentSpans(place);
    const servers = reach.servers.map(({ slug }) => slug);
    const terms = { token: gateway.token, model: launchModelOf(model), tier: claim.bot.settings.tier, servers };
    this.seating = seatingAt({ found: desk.found, ...desk.folders }, runtime, terms);
    // The gateway's port is inside the sandbox.
    if (runtime.address) this.seating.sessionPlace = { cwd: runtime.address.cwd, mcpServers: [] };
  }

  async answer(): Promise<string> {
    const { claim, material, gateway, watchdog } = this.place;
    const { session } = this;
    await this.stock();
    if (session.lacksRoom(estimateTokens(this.asked().join()))) await session.renew(false);
    if (session.isOutdated)
      await ((await session.hasOtherRuntime()) ? session.renew(false) : session.replace('bot_changed'));
    for (let [overflows, shrinkings] = [0, 0]; ;) {
      try {
        return await this.ask();
      } catch (error) {
        const code = error instanceof CodedError && !watchdog.signal.aborted ? error.code : undefined;
        const isOnlyOpening = !session.resumableId && !gateway.models.size;
        if (code === 'context_overflow' && isOnlyOpening && shrinkings++ < MOST_SHRINKINGS) {
          await session.shrink();
          await this.stock();
        } else if (code === 'context_overflow' && !isOnlyOpening && overflows++ < MOST_OVERFLOWS) {
          const hasBegun = gateway.models.size !== undefined || claim.turn.hasActed;
          const tools = await session.renew(hasBegun);
          if (hasBegun) this.toolsBeforeOverflow = tools;
        } else if (code === 'model_request_rejected' && !claim.turn.hasActed && material.leaveOutImages()) {
          // A provider refuses a whole request for one picture that it cannot read.
          await session.replace('unusable');
        } else throw error;
      }
    }
  }

  /** Puts the conversation's files on the desk, and logs all that a replay has to set up. */
  private async stock(): Promise<void> {
    const { claim, material, desk, watchdog, log, model, runtime, baseCommit, startCommit } = this.place;
    await material.stock(desk, this.session.window, watchdog.signal);
    const memory = asTold(claim.memory);
    log.add({
      type: 'desk_ready',
      data: {
        revision: claim.bot.revision,
        baseCommit,
        startCommit,
        takenUp: this.takenUp ?? null,
        memorySnapshot: sha256(JSON.stringify(memory)).slice(0, 16),
        prompts: RULES_VERSION,
        runtime: runtime.name,
        ...(runtime.isUnmetered && { unmetered: true }),
      },
      payload: { model: launchModelOf(model), memory, attachments: material.atDesk },
    });
  }

  private asked(): string[] {
    const { claim, material } = this.place;
    const { window } = this.session;
    return [
      ...(claim.session.wasStopped ? [STOPPED] : []),
      ...(claim.pausedWork ? [this.takenUp ? PAUSED : PAUSED_AND_OVERTAKEN] : []),
      ...(claim.approach === 'continue' ? [INTERRUPTED] : []),
      ...(this.toolsBeforeOverflow ? [overflowNote(this.toolsBeforeOverflow, window)] : []),
      ...news(claim.notes),
      ...this.place.notes,
      ...(material.isThreadWhole ? [] : [THREAD_MISSING]),
      request(material.messages, claim.turn.terms, material.sightAt(this.seating.attachmentsFolder), window),
    ];
  }

  private async ask(): Promise<string> {
    const { material, desk, gateway, watchdog } = this.place;
    const sight = material.sightAt(this.seating.attachmentsFolder);
    const images = await material.images();
    const asked = this.asked();

    if (await this.rejoin()) {
      try {
        return await this.prompt([...this.briefing, ...this.session.memoryNews, ...asked].join('\n\n'), images);
      } catch (error) {
        // A runtime can claim to have resumed, and fail only at the prompt. Nothing has happened then, so it is safe to go on.
        if (!(
          error instanceof CodedError &&
          error.code === 'agent_error' &&
          gateway.models.steps === 0 &&
          this.narration.isEmpty
        ))
          throw error;
        await this.session.replace('resume_failed');
      }
    }
    const client = await this.start();
    this.attached = {
      client,
      agentSessionId: await inSpan('open session', {}, () =>
        watchdog.during(client.newSession(this.seating.sessionPlace)),
      ),
    };
    const [opening] = await Promise.all([
      this.session.open(this.attached.agentSessionId, sight),
      desk.markRuntime(watchdog.signal),
    ]);
    return this.prompt([opening, ...this.briefing, ...asked].join('\n\n'), images);
  }

  prompt(text: string, images: ShownImage[] = []): Promise<string> {
    return this.spans.prompting(text, () => this.untilAnswered(text, images));
  }

  private async untilAnswered(text: string, images: ShownImage[]): Promise<string> {
    if (!this.attached) throw new Error('There is no agent to prompt.');
    const { client, agentSessionId } = this.attached;
    const { claim, runtime, log, gateway, watchdog } = this.place;
    if (runtime.isUnmetered) {
      // The gateway will see none of its tool calls, so it may have acted from here on.
      await log.write((tx) =>
        tx.rows('update turn set has_acted = true, is_unmetered = true where id = $1', [claim.turn.id]),
      );
      claim.turn.hasActed = true;
    }
    this.narration = new Narration();
    const imageIds = images.map(({ id }) => id).join(' ');
    log.add({ type: 'prompt', data: { sessionId: this.session.id, images: images.length, imageIds }, payload: text });
    let stopReason: string;
    try {
      // A model or a tool may be silent for long, but an agent that runs a tool still answers.
      stopReason = await watchdog.during(
        client.prompt(agentSessionId, log.mask.text(text), images),
        async () => gateway.isBusy || (this.narration.hasToolRunning && client.isResponsive()),
      );
    } catch (error) {
      throw watchdog.signal.aborted ? error : (gateway.models.failure ?? error);
    } finally {
      this.updates.flush();
    }
    if (gateway.models.failure) throw gateway.models.failure;
    log.add({ type: 'answered', payload: this.narration.answer });
    if (runtime.swallowsSilence && !this.narration.answer && (runtime.isUnmetered || gateway.models.steps > 0))
      return 'NO_REPLY';
    return (
      this.narration.answer +
      (stopReason === 'max_tokens' ? `\n\n${WORDS[this.place.claim.turn.terms.language].cutAtLimit}` : '')
    );
  }

  /** Names an agent that has just served the turn with this fencing number. It may serve the next only if nothing here has changed. */
  async warmKey(fence: number, agentSessionId = this.attached?.agentSessionId): Promise<string> {
    const { claim, baseCommit, reach } = this.place;
    const instructions = await claim.repository.workspace.approvedDigest(baseCommit);
    const { launch } = this.seating;
    return sha256(JSON.stringify([fence, agentSessionId, claim.turn.revision, instructions, launch, reach.digest]));
  }

  /** False if there is no session to go on in. */
  private async rejoin(): Promise<boolean> {
    const { claim, desk, watchdog } = this.place;
    const agentSessionId = this.session.resumableId;
    if (!agentSessionId) return false;
    if (
      claim.turn.attempts === 1 &&
      desk.found.warmAgent === (await this.warmKey(claim.turn.fence - 1, agentSessionId))
    ) {
      this.attached = { client: this.connect(undefined), agentSessionId };
      return true;
    }
    const client = await this.start();
    try {
      await inSpan('resume session', {}, () =>
        watchdog.during(client.resume(agentSessionId, this.seating.sessionPlace)),
      );
    } catch (error) {
      if (watchdog.signal.aborted || !(error instanceof CodedError) || error.code === 'agent_logged_out') throw error;
      await this.session.replace('resume_failed');
      return false;
    }
    await desk.markRuntime(watchdog.signal);
    this.attached = { client, agentSessionId };
    return true;
  }

  private async start(): Promise<AgentClient> {
    const { claim, desk, runtime, log, watchdog, tools, reach, baseCommit } = this.place;
    const { workspace } = claim.repository;
    const { launch } = this.seating;
    const ahead =
      desk.found.warmAgent === aheadKey(claim.turn.fence - 1, await workspace.approvedDigest(baseCommit), launch);
    desk.found.warmAgent = null;
    if (!ahead) await desk.approve(await workspace.approvedArchive(baseCommit), watchdog.signal);
    const client = this.connect(ahead ? undefined : launch);
    this.briefing = reach.briefing;
    const version = await inSpan('start agent', {}, () => watchdog.during(client.initialize()));
    log.add({
      type: 'agent_started',
      data: { runtime: runtime.name, version: version ?? null, ...(ahead && { ahead }) },
      payload: { tools: tools.map(listed), servers: reach.servers },
    });
    return client;
  }

  private connect(launch: Launch | undefined): AgentClient {
    const { desk, gateway, log, watchdog, runtime } = this.place;
    let { retries } = gateway.models;
    const requests = new AgentRequests(this.place, this.seating.sessionPlace.cwd, [
      this.seating.attachmentsFolder,
      this.seating.approvedFolder,
    ]);
    return new AgentClient(
      runtime.address ? dialAgent(runtime.address, this.over) : desk.agent(launch),
      {
        onUpdate: (update) => {
          watchdog.heard(JSON.stringify(update).length);
          if (retries !== gateway.models.retries) this.narration.startOver();
          retries = gateway.models.retries;
          this.narration.add(update);
          this.spans.within(() => {
            this.updates.add(update);
            this.spans.note(update);
          });
          requests.calls.note(update);
        },
        mayUse: (toolCall) => {
          watchdog.heard(JSON.stringify(toolCall).length);
          return this.spans.within(() => requests.mayUse(toolCall));
        },
        pick: (elicitation) => {
          watchdog.heard(JSON.stringify(elicitation).length);
          return this.spans.within(() => requests.pick(elicitation));
        },
        onExit: ({ stderr, ...how }) =>
          this.spans.within(() =>
            log.add({ type: 'agent_exited', data: { code: how.code }, payload: { ...how, stderr } }),
          ),
      },
      watchdog.signal,
      this.seating.dialect,
    );
  }
}
