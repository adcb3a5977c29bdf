import type { Tier } from '#libs/agents';
import type { Outbound } from '#libs/foundation';
import type { Objection, Permit } from './connection-log.js';
import { type Destination, entryFor } from './hosts.js';
import { type HostRules, judgeHost } from './rules.js';
import type { Traffic } from './traffic.js';

/** A script that walks a list of hosts should not fill a room with cards. */
const MAX_CARDS = 10;

/** `standing` is an earlier "always", for which nobody was asked now. */
export type Leave = 'given' | 'standing' | 'denied' | 'unanswered';

const EXPLANATIONS = {
  unlisted: (entry: string) => `${entry} is not among this bot's hosts. An admin can add it.`,
  denied: (entry: string) => `The request to connect to ${entry} was denied.`,
  unanswered: (entry: string) => `Nobody answered the request to connect to ${entry}.`,
  too_many_hosts: (entry: string) =>
    `A turn can ask for ${MAX_CARDS} new hosts, so nobody was asked about ${entry}. An admin can add it.`,
  read_only: (entry: string) => `This bot is read-only, so it can connect to no host, ${entry} included.`,
  private_address: (entry: string) =>
    `${entry} is a private address. The operator can allow it in WORKMATE_PRIVATE_HOSTS.`,
} satisfies Partial<Record<Objection, (entry: string) => string>>;

type Answer = 'listed' | 'approved' | keyof typeof EXPLANATIONS;

/** Decides where one turn may connect to. It goes by names alone, since looking one up already tells its owner something. */
export class HostGate {
  /** A program opens many connections to one host, so an answer holds for the rest of the turn. */
  private readonly answers = new Map<string, Promise<Leave>>();
  private cards = 0;

  constructor(
    private readonly tier: Tier,
    /** Read for each connection, so that a change holds at once. */
    private readonly rules: () => Promise<HostRules>,
    private readonly ask: (entry: string) => Promise<Leave>,
    private readonly outbound: Pick<Outbound, 'isBarredAddress'>,
    private readonly traffic: Pick<Traffic, 'refuse'>,
  ) {}

  /** Throws a Refusal, which has been logged. */
  async admit(destination: Destination): Promise<Permit> {
    const answer = await this.decide(destination);
    if (answer === 'listed' || answer === 'approved') return answer;
    return this.traffic.refuse(destination, answer, EXPLANATIONS[answer](entryFor(destination)));
  }

  private async decide(destination: Destination): Promise<Answer> {
    // No answer could open it, so nobody is asked.
    if (this.outbound.isBarredAddress(destination.host, destination.port)) return 'private_address';
    const verdict = judgeHost(this.tier, await this.rules(), destination);
    if (verdict !== 'ask') return verdict;
    const entry = entryFor(destination);
    const answer = this.answers.get(entry) ?? (this.cards < MAX_CARDS ? this.askOnce(entry) : undefined);
    if (!answer) return 'too_many_hosts';
    this.answers.set(entry, answer);
    const leave = await answer;
    return leave === 'denied' || leave === 'unanswered' ? leave : 'approved';
  }

  private async askOnce(entry: string): Promise<Leave> {
    this.cards++;
    const leave = await this.ask(entry);
    if (leave === 'standing') this.cards--;
    return leave;
  }
}
