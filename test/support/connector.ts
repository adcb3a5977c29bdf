import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import type { Client } from './client.js';
import { scratchFolder } from './installation.js';
import { run, WORKMATE } from './terminal.js';
import { until } from './waiting.js';

export const LIGHT_AGENT = [
  '--command',
  `node ${fromRoot('test/stand-ins/light-agent/agent.mjs')}`,
  '--asks-first',
  '--login',
  'gateway',
];

/** A person's machine: a home of its own, in which `workmate connect` really runs. */
export class Laptop {
  readonly home = scratchFolder();
  readonly env: NodeJS.ProcessEnv = { HOME: this.home, XDG_STATE_HOME: '', XDG_CONFIG_HOME: '' };
  private readonly runs: ReturnType<typeof run>[] = [];

  folder(name: string) {
    mkdirSync(join(this.home, name), { recursive: true });
    return join(this.home, name);
  }

  connect(...args: string[]) {
    this.runs.push(run([...WORKMATE, 'connect', ...args], this.env));
    return this.runs.at(-1);
  }

  async online(...args: string[]) {
    const running = this.connect(...args);
    await until('the connector', () => {
      if (running.child.exitCode !== null) throw new Error(running.seen.out + running.seen.err);
      return running.seen.out.includes('Online');
    });
    return running;
  }

  /** Takes the command from the console's route, as a person would. */
  async pair(owner: Client, bot: string, ...options: string[]) {
    const { id, command } = await owner.post(`/bots/${bot}/connectors`);
    return { id, ...(await this.online(...command.split(' ').slice(2), ...options)) };
  }

  async remove() {
    for (const { child } of this.runs) child.kill();
    await Promise.all(this.runs.map(({ ended }) => ended));
    rmSync(this.home, { recursive: true, force: true });
  }
}

export function useLaptops() {
  const laptops: Laptop[] = [];
  afterEach(() => Promise.all(laptops.splice(0).map((laptop) => laptop.remove())));
  return () => laptops[laptops.push(new Laptop()) - 1];
}
