import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Collector } from '../stand-ins/collector.js';
import { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation, type Sandbox, sandboxes } from '../support/installation.js';
import { report } from './report.js';

const IDLE_MS = 15_000;
const MOST_MEGABYTES = 400;

/** An installation with all that costs time switched on: memory, budgets, the audit trail, and every span exported. */
export class Stage implements AsyncDisposable {
  private constructor(
    readonly installation: Installation,
    readonly model: ScriptedModel,
    private readonly collector: Collector,
  ) {}

  static async open(
    sandbox: Sandbox = sandboxes()[0] ?? 'bubblewrap',
    env: NodeJS.ProcessEnv = {},
    furnish?: (folder: string) => void,
  ) {
    const collector = new Collector();
    await collector.start();
    const installation = new Installation(sandbox, { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, ...env });
    furnish?.(installation.folder);
    return new Stage(await installation.start(), await ScriptedModel.start(), collector);
  }

  async company() {
    const company = await Company.create(this.installation, this.model);
    await company.ok('PUT', '/budget', { monthly: '100000', perTurn: '1000', perMember: '100000' });
    return company;
  }

  /** The stand-ins keep all that they are sent. */
  forget() {
    this.model.requests.length = 0;
    this.collector.requests.splice(10);
  }

  /** Of the API and of the worker. */
  async idleMegabytes() {
    await sleep(IDLE_MS);
    return (['api', 'worker'] as const).map((app) => {
      const status = readFileSync(`/proc/${this.installation.pidOf(app)}/status`, 'utf8');
      return Math.round(Number(/VmRSS:\s+(\d+)/.exec(status)?.[1]) / 1024);
    }) as [number, number];
  }

  /** Resolves with the sum. */
  async reportMemory(when: string) {
    const [api, worker] = await this.idleMegabytes();
    const sum = api + worker;
    const measure = `API + worker idle, ${when}`;
    report(measure, `${api} + ${worker} MB`, '', `${sum} MB`, `${MOST_MEGABYTES} MB`, sum < MOST_MEGABYTES);
    return sum;
  }

  async [Symbol.asyncDispose]() {
    await this.installation.remove();
    this.model.stop();
    this.collector.stop();
    if (!this.collector.requests.some(({ path }) => path === '/v1/traces')) throw new Error('Tracing was not on.');
  }
}

/** Only a turn that succeeds may be timed. */
export async function turn(company: Company, bot: string, room: string, text = 'Hello') {
  const ended = await company.ask(bot, text, { room });
  if (ended.status !== 'done') throw new Error(`A turn ended as ${ended.status}: ${ended.error?.message}`);
  return ended;
}
