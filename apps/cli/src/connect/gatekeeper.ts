import type { ServerHttp2Stream } from 'node:http2';
import { createInterface } from 'node:readline';
import { type Duplex, pipeline } from 'node:stream';
import { type Args, isOpen, type Link, type Result, type Route, RunnerError, serveLink } from '#libs/runner-protocol';
import { narrower, Order, type Profile, profileOf, type Seating, seatingAt } from '#libs/runtimes';
import { AcpGuard } from './acp-guard.js';
import type { LocalRunner } from './local-runner.js';
import type { Choice } from './options.js';

const refused = (): Promise<never> =>
  Promise.reject(new RunnerError('bad_command', "The machine's owner has not allowed this."));

/** Passes a server's commands on to the runner, as far as the owner's choice allows. No command line, folder or setting is the server's. */
export class Gatekeeper {
  readonly profile: Profile;
  private readonly desks = new Map<string, { found: Result<'begin'>; guard?: AcpGuard | undefined }>();

  constructor(
    private readonly choice: Choice,
    private readonly runner: LocalRunner,
  ) {
    this.profile = profileOf(choice.description, {
      command: 'sh',
      args: ['-c', `exec env ${choice.command}`],
      env: {},
    });
  }

  seating(found: Result<'begin'>, order: Order): Seating {
    const tier = narrower(order.tier, this.choice.description.tier);
    return seatingAt({ found, kitFolder: this.runner.kitFolder, runtimesFolder: undefined }, this.profile, {
      ...order,
      tier,
    });
  }

  /** Each of the server's links gets its own to the runner, so that the loss of one ends just its turns. */
  async serve(line: Duplex): Promise<void> {
    const link = await this.runner.link();
    const pass =
      <Name extends Route>(route: Name) =>
      (args: Args<Name>, stream: ServerHttp2Stream): Promise<Result<Name>> => {
        const { input, output, result } = link.start(route, args, whileOpen(stream));
        stream.pipe(input);
        output.pipe(stream, { end: false });
        return Promise.all([result, new Promise((resolve) => output.once('close', resolve))]).then(([value]) => value);
      };
    const { hidden } = this.profile;
    const hasCheckout = this.choice.folder === undefined;
    const session = serveLink(line, line, {
      begin: async (args, stream) => {
        const found = await pass('begin')({ ...args, hidden }, stream);
        this.desks.set(args.conversationId, { found, guard: this.desks.get(args.conversationId)?.guard });
        return found;
      },
      sync: hasCheckout ? (args, stream) => pass('sync')({ ...args, hidden }, stream) : refused,
      snapshot: hasCheckout ? pass('snapshot') : refused,
      agent: (args, stream) => this.attach(link, args, stream),
      accept(args, stream) {
        const parked = link.park(args, whileOpen(stream), (connection) => {
          if (!isOpen(stream)) return void connection.destroy();
          stream.respond({ ':status': 200 });
          pipeline(stream, connection, stream, () => undefined);
        });
        parked.once('aborted', () => stream.close());
      },
      approve: pass('approve'),
      stock: pass('stock'),
      attach: pass('attach'),
      read: pass('read'),
      ready: pass('ready'),
      inspect: pass('inspect'),
      end: pass('end'),
      wipe: pass('wipe'),
      leaveStarting: refused,
      shed: refused,
      space: refused,
      retire: () => Promise.resolve({ retired: false }),
    });
    session.once('close', () => link.close());
    if (line.destroyed) link.close();
    await link.closed;
    line.destroy();
  }

  private async attach(
    link: Link,
    { launch, ...turn }: Args<'agent'>,
    stream: ServerHttp2Stream,
  ): Promise<Result<'agent'>> {
    const desk = this.desks.get(turn.conversationId);
    const seating = desk && launch && this.seating(desk.found, Order.parse(launch.order));
    if (seating)
      desk.guard = new AcpGuard(seating.sessionPlace, this.choice.description.tier === 'read-only', (toolCall) => {
        const call = { toolCallId: '', ...toolCall };
        return (seating.dialect.request?.(call) ?? (call as { kind?: string })).kind;
      });
    const guard = desk?.guard;
    if (!guard) return refused();
    const { input, output, result } = link.start('agent', { ...turn, launch: seating?.launch }, whileOpen(stream));
    const toServer = (line: string): unknown => stream.writable && stream.write(Buffer.from(`${line}\n`));
    createInterface({ input: stream })
      .on('error', () => undefined)
      .on('line', (line) => {
        const passed = guard.fromServer(line);
        if (passed.toAgent) input.write(`${passed.toAgent}\n`);
        if (passed.toServer) toServer(passed.toServer);
      });
    for await (const line of createInterface({ input: output })) toServer(guard.fromAgent(line));
    return result;
  }
}

function whileOpen(stream: ServerHttp2Stream): AbortSignal {
  const closed = new AbortController();
  stream.once('close', () => closed.abort());
  return closed.signal;
}
