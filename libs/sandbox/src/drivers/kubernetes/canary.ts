import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Logger } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { CodedError, type Config } from '#libs/foundation';
import type { Manifests } from './manifests.js';
import type { Namespace } from './namespace.js';

const PATIENCE_MS = 180_000;
const LOOK_AGAIN_MS = { closed: 3600_000, open: 60_000, unknown: 5000 };

/** Some networks apply a policy only moments after the pod starts, so it keeps trying for a while. */
const TRY_TO_CONNECT = `
  const [host, port] = process.argv.slice(1);
  const connects = () => new Promise((resolve) => {
    const socket = require('net').connect({ host, port, timeout: 1500 });
    for (const event of ['connect', 'timeout', 'error'])
      socket.on(event, () => (socket.destroy(), resolve(event === 'connect')));
  });
  (async () => {
    const end = Date.now() + 8000;
    for (let failures = 0; failures < 3; await new Promise((resolve) => setTimeout(resolve, 300))) {
      failures = (await connects()) ? 0 : failures + 1;
      if (failures === 0 && Date.now() > end) return console.log('open');
    }
    console.log('closed');
  })();`;

const UNENFORCED =
  "The cluster does not enforce the sandboxes' NetworkPolicy: a canary pod reached Workmate's API, so agents could reach the network too.";

type Verdict = { network: 'closed' | 'open' } | { network: 'unknown'; reason: string };

/** A cluster stores a NetworkPolicy whether or not its network enforces any. Only trying tells. */
export class Canary {
  private readonly logger = new Logger(Canary.name);
  private verdict: Verdict | undefined;
  private looking: Promise<Verdict> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Config['kubernetes'],
    private readonly namespace: Namespace,
    private readonly manifests: Manifests,
  ) {}

  /** Throws unless the policy is known to hold, or the operator does without. */
  async vet(): Promise<void> {
    if (this.settings.acceptsUnenforcedPolicy) return;
    const verdict = this.verdict && this.verdict.network !== 'unknown' ? this.verdict : await this.look();
    if (verdict.network === 'unknown') throw new Error(`The network policy could not be checked. ${verdict.reason}`);
    if (verdict.network === 'open')
      throw new CodedError(
        'network_policy_unenforced',
        "Bots cannot work here, as the cluster does not keep their sandboxes off the network. Tell the operator, whose workers' log says what to do.",
      );
  }

  /** Now, and again from time to time. */
  look(): Promise<Verdict> {
    clearTimeout(this.timer);
    this.looking ??= this.fly()
      .catch((error: Error): Verdict => ({ network: 'unknown', reason: error.message }))
      .then((found) => {
        if (JSON.stringify(found) !== JSON.stringify(this.verdict)) this.report(found);
        // Trouble with looking changes nothing about what was seen.
        if (found.network !== 'unknown' || (this.verdict?.network ?? 'unknown') === 'unknown') this.verdict = found;
        const isSettled = found.network === 'closed' || (this.settings.acceptsUnenforcedPolicy && !('reason' in found));
        this.timer = setTimeout(() => void this.look(), LOOK_AGAIN_MS[isSettled ? 'closed' : found.network]).unref();
        this.looking = undefined;
        return found;
      });
    return this.looking;
  }

  private async fly(): Promise<Verdict> {
    const { hostname, port, protocol } = new URL(this.settings.apiUrl ?? '');
    // A sandbox has no DNS, and failing for the lack of it would prove nothing.
    const { address } = await lookup(hostname.replace(/^\[|\]$/g, ''));
    if (['loopback', 'unspecified'].includes(ipaddr.parse(address).range()))
      throw new Error(`WORKMATE_KUBERNETES_API_URL leads to ${address}, which in a pod is the pod itself.`);
    const target = { host: address, port: Number(port) || (protocol === 'https:' ? 443 : 80) };
    const expectListening = async (): Promise<void> => {
      const socket = connect(target);
      await once(socket, 'connect', { signal: AbortSignal.timeout(5000) })
        .catch((cause: unknown) => {
          throw new Error(`The API at ${hostname} does not answer this worker either.`, { cause });
        })
        .finally(() => socket.destroy());
    };
    await expectListening();
    const pod = this.manifests.canary(['node', '-e', TRY_TO_CONNECT, target.host, String(target.port)]);
    const network = (await this.namespace.runToEnd(pod, PATIENCE_MS)).trim();
    if (network !== 'open' && network !== 'closed') throw new Error('The canary pod ended without an answer.');
    if (network === 'closed') await expectListening();
    return { network };
  }

  private report(verdict: Verdict): void {
    if (verdict.network === 'closed') this.logger.log("the sandboxes' network policy is enforced");
    else if (verdict.network === 'unknown')
      this.logger.warn({ reason: verdict.reason }, "the sandboxes' network policy could not be checked");
    else if (this.settings.acceptsUnenforcedPolicy) this.logger.warn(`${UNENFORCED} The operator has accepted that.`);
    else
      this.logger.error(
        `${UNENFORCED} Turns are refused. Install a network plugin that enforces policies, or accept the risk with ` +
          'the Helm value sandbox.acceptUnenforcedNetworkPolicy.',
      );
  }
}
