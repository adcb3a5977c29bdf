import { statfs } from 'node:fs/promises';
import type { Http2Session } from 'node:http2';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { type Args, type Result, RunnerError, type RunnerOptions, serveLink } from '#libs/runner-protocol';
import { Desk } from './desk.js';

const TIDY_EVERY_MS = 1000;
/** Giving way and taking that back cost a process each, which turns that follow one another are spared. */
const PAUSE_MS = 500;
/** How long a runner waits for a worker, after its last one has died. */
const ORPHAN_MS = 60_000;

/** Serves links, keeps a desk for each conversation, and exits when it has been idle for long enough. */
export class Runner {
  private readonly desks = new Map<string, Desk>();
  private readonly links = new Set<Http2Session>();
  private lastUsed = Date.now();
  private lastLinked = Date.now();
  private stopping = false;

  constructor(
    private readonly options: RunnerOptions,
    private readonly exit: () => void,
  ) {
    setInterval(() => this.tidy(), TIDY_EVERY_MS);
  }

  serve(input: Readable, output: Writable): Http2Session {
    const link: Http2Session = serveLink(input, output, {
      begin: (args) => this.begin(args, link),
      sync: (args, stream) => this.deskOf(args).checkout.sync(args, stream),
      approve: (args, stream) => this.deskOf(args).approve(stream),
      stock: (args) => this.deskOf(args).files.stock(args.paths),
      attach: (args, stream) => this.deskOf(args).files.attach(args, stream),
      read: (args, stream) => this.deskOf(args).files.read(args, stream),
      agent: (args, stream) => this.deskOf(args).attach(args.launch, stream),
      ready: (args) => this.deskOf(args).markRuntime(),
      accept: (args, stream) => this.deskOf(args).port.park(stream),
      inspect: (args) => this.deskOf(args).inspect(args),
      snapshot: (args, stream) => this.deskOf(args).checkout.snapshot(args.base, stream),
      shed: (args) => this.deskOf(args).checkout.shed(args),
      space: (args) => this.space(args),
      end: (args) => this.end(args),
      leaveStarting: (args) => this.deskOf(args).leaveStarting(args),
      wipe: (args) => this.deskFor(args).wipe(),
      retire: () => Promise.resolve({ retired: this.retire() }),
    });
    this.links.add(link);
    return link.once('close', () => {
      this.links.delete(link);
      for (const desk of this.desks.values()) if (desk.holder === link) void desk.end(null);
    });
  }

  async stop(): Promise<void> {
    this.stopping = true;
    // First, so that a worker sees a lost sandbox, whose turn is taken up again, and not a killed agent.
    for (const link of this.links) link.destroy();
    await Promise.allSettled([...this.desks.values()].map((desk) => desk.end(null)));
    this.exit();
  }

  private begin(args: Args<'begin'>, link: Http2Session): Promise<Result<'begin'>> {
    const begun = this.deskFor(args).begin(args, link);
    this.tidy();
    return begun;
  }

  private async end(args: Args<'end'>): Promise<Result<'end'>> {
    const desk = this.deskOf(args);
    // Both at once, so that the next turn cannot come between them.
    await Promise.all([desk.end(args.warmAgent), args.wipe && desk.wipe()]);
    return {};
  }

  private async space({ conversationId }: Args<'space'>): Promise<Result<'space'>> {
    const { bavail, bsize } = await statfs(join(this.options.root, conversationId));
    return { freeBytes: bavail * bsize };
  }

  private deskFor({ conversationId, uid }: Args<'wipe'>): Desk {
    if (this.stopping) throw new RunnerError('link_lost', 'The runner is stopping.');
    const desk = this.desks.get(conversationId) ?? new Desk(this.options, conversationId, uid);
    this.desks.set(conversationId, desk);
    return desk;
  }

  private deskOf({ conversationId, fence }: Args<'accept'>): Desk {
    const desk = this.desks.get(conversationId);
    if (!desk?.holder || desk.fence !== fence)
      throw new RunnerError('stale_fence', 'This turn no longer has the conversation.');
    return desk;
  }

  private retire(): boolean {
    if ([...this.desks.values()].some((desk) => desk.holder)) return false;
    this.stopping = true;
    // Later, so that the answer leaves first.
    setTimeout(() => void this.stop(), 10);
    return true;
  }

  /** Idle agents give way, least recently used first. */
  private tidy(): void {
    const now = Date.now();
    const desks = [...this.desks.values()];
    const busy = desks.filter((desk) => desk.holder).length;
    const warm = desks.filter((desk) => !desk.holder && desk.warmAgent).sort((a, b) => b.lastUsed - a.lastUsed);
    for (const [rank, desk] of warm.entries()) {
      if (busy + rank >= this.options.maxAgents || now - desk.lastUsed > this.options.idleMs) void desk.end(null);
      else if (busy > 0 && now - desk.lastUsed > PAUSE_MS) desk.giveWay();
    }
    this.lastUsed = busy > 0 ? now : Math.max(this.lastUsed, ...warm.slice(0, 1).map((desk) => desk.lastUsed));
    if (this.links.size > 0) this.lastLinked = now;
    if (now - this.lastUsed > this.options.idleMs || now - this.lastLinked > ORPHAN_MS) this.retire();
  }
}
