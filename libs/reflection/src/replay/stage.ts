import { randomBytes } from 'node:crypto';
import { AgentClient, type LaunchContext, type Runtime } from '#libs/agents';
import type { AttachmentStore } from '#libs/conversations';
import { CodedError, type Config, Refusal } from '#libs/foundation';
import type { Mask } from '#libs/masking';
import { seatingAt, type Tier } from '#libs/runtimes';
import type { Desk, Sandboxes, Seat } from '#libs/sandbox';
import { opensSession } from '#libs/sessions';
import { type ConversationRepository, GitError } from '#libs/workspaces';
import type { AgentStart, Exchange, Recording } from '../log/recording.js';
import { RecordedWorld } from './recorded-world.js';
import { EndOfRecord, type Improvisation, Scene } from './scene.js';

/** A turn, as it is to be played. */
export interface Take {
  recording: Recording;
  exchanges: Exchange[];
  model: LaunchContext['model'];
  /** Has its `AGENTS.md`, skills and tools. */
  instructionsCommit: string;
  live?: Improvisation;
}

export interface Played {
  updates: unknown[];
  answer: string | undefined;
  failure: CodedError | undefined;
  refusals: string[];
  /** Where the agent asked its model more or less often than the record has it. */
  miscount: { recorded: number; asked: number } | undefined;
}

export interface StageMeans {
  sandboxes: Sandboxes;
  seat: Omit<Seat, 'fence'>;
  repository: ConversationRepository;
  runtime: Runtime;
  tier: Tier;
  store: AttachmentStore;
  mask: Mask;
  limits: Config['turns'];
  signal: AbortSignal;
}

const missing =
  (code: string, message: string) =>
  (cause: unknown): never => {
    throw Object.assign(new Refusal('conflict', code, message), { cause });
  };
const attachmentMissing = missing('attachment_missing', 'A file that the turn was given has been erased since.');

/** A scratch sandbox, in which a session's turns are played one after another. */
export class Stage {
  /** The runtime's version in the record, and here. */
  readonly versions: { recorded?: string | null; present?: string | null } = {};
  private readonly token = randomBytes(32).toString('base64url');
  private fence = 0;
  private checkedOut: string | undefined;
  private offer: AgentStart = { version: null, tools: [], servers: [] };
  private agentSessionId: string | undefined;
  /** What the running agent was started with, if it has answered its last prompt. */
  private warm: string | undefined;
  private scene: Scene | undefined;

  constructor(private readonly means: StageMeans) {}

  /** `examine` finds the desk as the agent has left it. */
  async play<Result>(take: Take, examine: (desk: Desk, played: Played) => Promise<Result>): Promise<Result> {
    const { sandboxes, seat, signal } = this.means;
    const desk = await sandboxes.take({ ...seat, fence: ++this.fence }, signal);
    try {
      if (!desk.found.warmAgent) this.warm = undefined;
      desk.serveGateway((connection) => (this.scene ? this.scene.gateway.accept(connection) : connection.destroy()));
      await this.setUp(desk, take.recording);
      const played: Played = { updates: [], answer: undefined, failure: undefined, refusals: [], miscount: undefined };
      for (const [place, exchange] of take.exchanges.entries()) {
        if (place > 0) this.warm = undefined;
        if (!played.failure && !played.miscount) await this.playExchange(desk, take, exchange, played);
      }
      await desk.hasChanges({ base: take.recording.startCommit, stopAgent: this.warm === undefined }, signal);
      return await examine(desk, played);
    } finally {
      await desk.release(this.warm === undefined ? null : 'warm');
    }
  }

  private async setUp(desk: Desk, { baseCommit, startCommit, takenUp, tree, attachments }: Recording): Promise<void> {
    const { repository, runtime, store, seat, signal } = this.means;
    await repository.ensureExists();
    for (const object of [baseCommit, startCommit, takenUp, tree])
      if (object)
        await repository.requireWhole(object).catch((error: unknown) => {
          if (!(error instanceof GitError)) throw error;
          missing(
            'commit_missing',
            `The workspace no longer has ${object.slice(0, 12)}, which the turn began or ended with.`,
          )(error);
        });
    const moveTo = async (commit: string, keepFiles: boolean): Promise<void> => {
      const known = this.checkedOut ? [this.checkedOut] : [];
      await desk.sync(
        { commit, hidden: runtime.hidden, fresh: known.length === 0, keepFiles },
        repository.pack(commit, known),
        signal,
      );
      this.checkedOut = commit;
    };
    await moveTo(takenUp ?? startCommit, false);
    if (takenUp) await moveTo(startCommit, true);
    for (const { id } of attachments) await store.require(seat.tenantId, id).catch(attachmentMissing);
    await desk.stock(
      attachments.map((file) => ({ ...file, open: () => store.stream(seat.tenantId, file.id) })),
      signal,
    );
  }

  private async playExchange(desk: Desk, take: Take, exchange: Exchange, played: Played): Promise<void> {
    const { runtime, mask, limits, signal, store, seat } = this.means;
    const { model, live, recording } = take;
    this.offer = exchange.start ?? this.offer;
    const seating = seatingAt({ found: desk.found, ...desk.folders }, runtime, {
      token: this.token,
      model,
      tier: live?.settings.tier ?? this.means.tier,
      servers: this.offer.servers.map(({ slug }) => slug),
    });
    const world = new RecordedWorld(this.offer, live ? recording.exchanges : [exchange]);
    const scene = (this.scene = new Scene({
      exchange,
      model: { ...model, asides: runtime.asideModels },
      live,
      world,
      seating,
      token: this.token,
      mask,
      limits,
      signal,
    }));
    const { watchdog, gateway, narration } = scene;
    try {
      const shown = recording.attachments.filter(({ id }) => model.images && exchange.imageIds.includes(id));
      const images = await Promise.all(
        shown.map(async ({ id, imageType }) => ({
          mimeType: imageType ?? '',
          bytes: await store.read(seat.tenantId, id),
        })),
      );
      const key = JSON.stringify([
        seating.launch,
        this.offer,
        await this.means.repository.workspace.approvedDigest(take.instructionsCommit),
      ]);
      const isWarm = this.warm === key && !opensSession(exchange.text);
      [this.warm, played.answer] = [undefined, undefined];
      if (!isWarm)
        await desk.approve(await this.means.repository.workspace.approvedArchive(take.instructionsCommit), signal);
      const client = new AgentClient(
        desk.agent(isWarm ? undefined : seating.launch),
        scene,
        watchdog.signal,
        seating.dialect,
      );
      if (!isWarm) {
        const version = (await watchdog.during(client.initialize())) ?? null;
        if (version !== this.offer.version)
          Object.assign(this.versions, { recorded: this.offer.version, present: version });
        if (this.agentSessionId && !opensSession(exchange.text))
          await watchdog.during(client.resume(this.agentSessionId, seating.sessionPlace));
        else this.agentSessionId = await watchdog.during(client.newSession(seating.sessionPlace));
        await desk.markRuntime(signal);
      }
      await watchdog.during(
        client.prompt(this.agentSessionId ?? '', exchange.text, images),
        async () => gateway.isBusy || (narration.hasToolRunning && client.isResponsive()),
      );
      if (gateway.models.failure) throw gateway.models.failure;
      [this.warm, played.answer] = [key, mask.text(narration.answer)];
    } catch (error) {
      signal.throwIfAborted();
      const cause: unknown = watchdog.signal.aborted ? watchdog.signal.reason : (gateway.models.failure ?? error);
      if (!(cause instanceof EndOfRecord || cause instanceof CodedError)) throw cause;
      // Where the recorded prompt broke off too, the turn goes on as it did.
      const isAsRecorded = !live && exchange.answer === undefined && scene.asked >= exchange.responses.length;
      if (cause instanceof CodedError && !isAsRecorded) played.failure = cause;
    } finally {
      this.scene = undefined;
      await scene.close();
    }
    played.updates.push(...scene.updates);
    played.refusals.push(...world.refusals.map((refusal) => mask.text(refusal)));
    const recorded = exchange.responses.length;
    if (
      !live &&
      !played.failure &&
      (scene.asked < recorded || (scene.asked > recorded && exchange.answer !== undefined))
    )
      played.miscount = { recorded, asked: scene.asked };
  }
}
