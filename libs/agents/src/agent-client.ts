import { Writable } from 'node:stream';
import { setImmediate as nextTick } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { CodedError, shorten, storableText } from '#libs/foundation';
import type { Command, Result } from '#libs/runner-protocol';
import type { Dialect, SessionPlace } from '#libs/runtimes';
import { contentOf, type Elicitation, readElicitation } from './elicitation.js';
import { Strays } from './strays.js';

export interface AgentListener {
  onUpdate(update: acp.SessionUpdate): void;
  mayUse(toolCall: acp.ToolCallUpdate): boolean | Promise<boolean>;
  /** Resolves with the picked option's place for each field, or with nothing if nobody picks. */
  pick?(elicitation: Elicitation): Promise<number[] | undefined>;
  onExit(exit: Result<'agent'>): void;
}

export interface Image {
  mimeType: string;
  bytes: Buffer;
}

const AUTH_REQUIRED = -32_000;

const Initialized = z.object({
  protocolVersion: z.number().optional(),
  agentInfo: z
    .object({ version: z.string().regex(/^[\w.+-]{1,50}$/) })
    .optional()
    .catch(undefined),
  agentCapabilities: z
    .object({
      loadSession: z.boolean().nullish(),
      mcpCapabilities: z.object({ http: z.boolean().nullish() }).nullish(),
      sessionCapabilities: z.object({ resume: z.object({}).nullish() }).nullish(),
    })
    .nullish(),
});
const NewSession = z.object({ sessionId: z.string().regex(/^[^\p{C}]{1,500}$/u) });
const Prompted = z.object({ stopReason: z.string() });

/** One turn's ACP connection to an agent. A warm agent needs no handshake: it gets `prompt` at once. */
export class AgentClient {
  private readonly agent: acp.ClientConnection['agent'];
  /** Rejects when the agent is gone, with why. */
  private readonly gone: Promise<never>;
  private capabilities: z.infer<typeof Initialized>['agentCapabilities'];
  /** Loading a session replays its history as updates, which are not this turn's. */
  private isPrompting = false;

  constructor(
    { input, output, result }: Command<'agent'>,
    listener: AgentListener,
    signal: AbortSignal,
    dialect: Dialect = {},
  ) {
    const strays = new Strays();
    const toAgent = new Writable({ write: (bytes: Buffer, _encoding, done) => void input.write(bytes, () => done()) });
    this.agent = acp
      .client({ name: 'workmate' })
      .onRequest('session/request_permission', async ({ params }) => {
        const wanted = (await listener.mayUse(dialect.request?.(params.toolCall) ?? params.toolCall))
          ? 'allow_once'
          : 'reject_once';
        const option = params.options.find(({ kind }) => kind === wanted);
        return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
      })
      .onRequest('elicitation/create', async ({ params }) => {
        const elicitation = readElicitation(params);
        const picks = elicitation && (await listener.pick?.(elicitation));
        return picks ? { action: 'accept', content: contentOf(elicitation, picks) } : { action: 'decline' };
      })
      .onNotification('session/update', ({ params }) => {
        if (this.isPrompting)
          for (const update of dialect.update?.(params.update) ?? [params.update]) listener.onUpdate(update);
      })
      .connect(acp.ndJsonStream(Writable.toWeb(toAgent), ReadableStream.from<Uint8Array>(strays.watch(output)))).agent;

    this.gone = new Promise((_resolve, reject) => {
      strays.onHopeless = reject;
      if (signal.aborted) reject(signal.reason as Error);
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      result.then((exit) => {
        listener.onExit(exit);
        reject(strays.failure ?? failureOfExit(exit));
      }, reject);
    });
    this.gone.catch(() => undefined);
  }

  /** Resolves with the runtime's version, if it tells one. */
  async initialize(): Promise<string | undefined> {
    const answer = await this.ask(
      Initialized,
      this.agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: { elicitation: { form: {} } },
      }),
    );
    if ((answer.protocolVersion ?? acp.PROTOCOL_VERSION) !== acp.PROTOCOL_VERSION)
      throw new CodedError(
        'agent_version',
        `The agent speaks version ${answer.protocolVersion} of ACP, and Workmate version ${acp.PROTOCOL_VERSION}. Update the older of the two.`,
      );
    this.capabilities = answer.agentCapabilities;
    return answer.agentInfo?.version;
  }

  async newSession(place: SessionPlace): Promise<string> {
    const { sessionId } = await this.ask(NewSession, this.agent.request('session/new', this.offered(place)));
    await this.setMode(sessionId, place);
    return sessionId;
  }

  async resume(sessionId: string, place: SessionPlace): Promise<void> {
    const { modelOption } = place;
    const { loadSession, sessionCapabilities } = this.capabilities ?? {};
    if (!loadSession && !sessionCapabilities?.resume)
      throw new CodedError('agent_error', 'The agent cannot resume a session.');
    const session = { sessionId, ...this.offered({ ...place, meta: place.resumeMeta?.(sessionId) ?? place.meta }) };
    await this.ask(
      z.unknown(),
      sessionCapabilities?.resume
        ? this.agent.request('session/resume', session)
        : this.agent.request('session/load', session),
    );
    await this.setMode(sessionId, place);
    if (modelOption)
      await this.ask(
        z.unknown(),
        this.agent.request('session/set_config_option', { sessionId, configId: 'model', value: modelOption }),
      );
  }

  /** Resolves with the agent's stop reason, which proves nothing: agents also end their turn on a failure. */
  async prompt(sessionId: string, text: string, images: Image[]): Promise<string> {
    const prompt: acp.ContentBlock[] = [
      { type: 'text', text },
      ...images.map(({ mimeType, bytes }) => ({ type: 'image', mimeType, data: bytes.toString('base64') }) as const),
    ];
    this.isPrompting = true;
    try {
      return (await this.ask(Prompted, this.agent.request('session/prompt', { sessionId, prompt }))).stopReason;
    } finally {
      // Updates that came in the same read as the answer are still on their way to the listener.
      await nextTick();
      this.isPrompting = false;
    }
  }

  /** Any answer will do, "no such method" too. Stays pending while the agent is stuck. */
  isResponsive(): Promise<boolean> {
    return this.agent.request('_workmate/ping', {}).then(
      () => true,
      (error: unknown) => error instanceof acp.RequestError,
    );
  }

  private async setMode(sessionId: string, { mode }: SessionPlace): Promise<void> {
    if (mode) await this.ask(z.unknown(), this.agent.request('session/set_mode', { sessionId, modeId: mode }));
  }

  /** ACP forbids naming an HTTP server to an agent that has not said that it takes one. */
  private offered({ cwd, mcpServers, meta }: SessionPlace): acp.NewSessionRequest {
    return {
      cwd,
      mcpServers: this.capabilities?.mcpCapabilities?.http ? mcpServers : [],
      ...(meta && { _meta: meta }),
    };
  }

  private async ask<Answer>(schema: z.ZodType<Answer>, request: Promise<unknown>): Promise<Answer> {
    const answered = request.catch((error: unknown) => {
      // Any other error is the connection closing, and the runner is about to say why.
      if (!(error instanceof acp.RequestError || error instanceof acp.MessageTooLargeError)) return this.gone;
      if (error instanceof acp.RequestError && error.code === AUTH_REQUIRED)
        throw new CodedError(
          'agent_logged_out',
          'The agent is not signed in. Whoever runs it has to sign it in, and then you can ask again.',
        );
      throw new CodedError('agent_error', `The agent reported a fault: ${shorten(storableText(error.message), 300)}`, {
        cause: error,
      });
    });
    const answer = schema.safeParse(await Promise.race([answered, this.gone]));
    if (!answer.success) throw new CodedError('agent_error', 'The agent gave an answer that is not valid ACP.');
    return answer.data;
  }
}

function failureOfExit({ code, signal }: Result<'agent'>): CodedError {
  if (signal === 'SIGKILL' || code === 137) {
    return new CodedError(
      'agent_killed',
      'The agent was killed, most likely because it ran out of memory. Try again with a smaller piece of work.',
    );
  }
  if (code === 126 || code === 127)
    return new CodedError(
      'agent_missing',
      "The bot's runtime could not be started. Whoever runs it has to check that its command is installed.",
    );
  return new CodedError(
    'agent_crashed',
    `The agent stopped unexpectedly (${signal ?? `exit status ${code}`}). Try again.`,
  );
}
