import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { LogWriter } from '#libs/audit';
import { sha256 } from '#libs/foundation';
import { type AgentTool, Egress, type HostRules, type Leave, listedHosts, type Outside } from '#libs/gateway';
import { type Borrower, Lender, type Loan } from '#libs/integrations';
import type { Desk } from '#libs/sandbox';
import { section } from '#libs/sessions';
import type { Asking } from '../control/questions.js';
import type { Asker } from './asker.js';
import type { Claim } from './claim.js';
import type { Watchdog } from './watchdog.js';

/** The agent is told no more of a long list. The others work all the same. */
const HOSTS_TOLD = 60;

const WORDS = {
  en: {
    wantsHost: (bot: string) => `${bot} wants to connect to a host that is not on its list, for the rest of this task.`,
    wantsIntegration: (bot: string, slug: string) => `${bot} wants to use the integration "${slug}".`,
    wantsPullRequest: (bot: string) => `${bot} wants to push this conversation's changes, and open a pull request.`,
  },
  zh: {
    wantsHost: (bot: string) => `${bot} 想在本次任务中连接一个不在其名单上的主机。`,
    wantsIntegration: (bot: string, slug: string) => `${bot} 想使用集成“${slug}”。`,
    wantsPullRequest: (bot: string) => `${bot} 想推送本对话的改动，并提交合并请求。`,
  },
};

async function leaveFor(asker: Asker, asking: Omit<Asking, 'kind'>): Promise<Leave> {
  const answer = await asker.ask({ kind: 'permission', ...asking });
  if (answer === 'granted') return 'standing';
  if (answer?.status === 'allowed' || answer?.status === 'always') return 'given';
  return answer?.status === 'denied' ? 'denied' : 'unanswered';
}

/** Nothing where the house rules have said it all. */
function hostsNote(rules: HostRules): string[] {
  const hosts = listedHosts(rules);
  if (hosts.length === 0 && rules.others === 'ask') return [];
  const more = hosts.length > HOSTS_TOLD ? `, and ${hosts.length - HOSTS_TOLD} more` : '';
  const listed =
    hosts.length > 0
      ? `These hosts are open to you now: ${hosts.slice(0, HOSTS_TOLD).join(', ')}${more}.`
      : 'No host is open to you now.';
  return [
    section(
      'network',
      `${listed} Any other ${rules.others === 'ask' ? "waits for a person's approval" : 'is refused'}.`,
    ),
  ];
}

/** What lies outside Workmate for one turn: its hosts and its integrations. */
export class Reach {
  readonly outside: Outside;
  readonly tools: AgentTool[];
  /** For an agent that has just been started. */
  readonly briefing: string[];

  constructor(
    proxy: Outside['proxy'],
    readonly borrower: Borrower,
    private readonly loan: Loan,
    hosts: string[],
  ) {
    this.outside = { proxy, integrations: loan.door };
    this.tools = loan.tools;
    this.briefing = [...hosts, ...loan.briefing];
  }

  /** The MCP integrations, with their tools. */
  get servers(): Loan['servers'] {
    return this.loan.servers;
  }

  /** A runtime lists its tools once. A warm one is kept only while this is the same, so a change starts it anew. */
  get digest(): string {
    return sha256(JSON.stringify([this.briefing, this.loan.servers])).slice(0, 16);
  }
}

@Injectable()
export class Reaches {
  constructor(
    private readonly egress: Egress,
    private readonly lender: Lender,
  ) {}

  /** It holds nothing until the gateway that it is given to serves a request. */
  open(claim: Claim, log: LogWriter, watchdog: Watchdog, asker: Asker, desk: Desk): Reach {
    const { tenant, bot, turn, hostRules, integrations } = claim;
    const { name, tier } = bot.settings;
    const words = WORDS[turn.terms.language];
    const { proxy, traffic } = this.egress.open({ tenantId: tenant.id, botId: bot.id, turnId: turn.id }, tier, {
      askForHost: (entry) =>
        leaveFor(asker, { summary: words.wantsHost(name), detail: entry, patternKey: `host:${entry}`, pattern: entry }),
      giveUp: (reason) => watchdog.stop(reason),
    });
    const borrower: Borrower = {
      tenantId: tenant.id,
      bot,
      requesterId: turn.requesterId,
      traffic,
      ask: ({ integration, ...call }) => {
        const summary = integration ? words.wantsIntegration(name, integration) : words.wantsPullRequest(name);
        return leaveFor(asker, { summary, ...call });
      },
      handOver: (file, bytes) => desk.put(file, bytes.length, Readable.from([bytes]), watchdog.signal),
    };
    const loan = this.lender.lend(borrower, integrations, log);
    return new Reach(proxy, borrower, loan, tier === 'read-only' ? [] : hostsNote(hostRules));
  }
}
