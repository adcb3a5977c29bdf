import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { fromRoot } from '#launcher/checkout.js';
import { ensureProgram } from '#launcher/programs.js';
import { freePorts } from './ports.js';

export const RULES_FILE = fromRoot('deploy/helm/files/alerts.yaml');
export const RULES = parse(readFileSync(RULES_FILE, 'utf8')).groups.flatMap(({ rules }) => rules);
export const PANELS = JSON.parse(readFileSync(fromRoot('deploy/helm/files/dashboard.json'), 'utf8')).panels;

/** Debian's, as conda-forge's comes without promtool. */
export function prometheusProgram(command: 'prometheus' | 'promtool') {
  return join(ensureProgram({ title: command, command, minimum: '2.40', debian: 'prometheus' }), command);
}

export function promtool(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(prometheusProgram('promtool'), args, { encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

export async function scrape(port: number) {
  return (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
}

/** `series` is a name with its labels, as they are served. Undefined if it is not. */
export async function sampleAt(port: number, series: string) {
  const line = (await scrape(port)).split('\n').find((each) => each.startsWith(`${series} `));
  return line === undefined ? undefined : Number(line.slice(series.length));
}

/** A real Prometheus that scrapes these ports. */
export async function startPrometheus(folder: string, ports: number[]) {
  const [config, address] = [join(folder, 'prometheus.yml'), `127.0.0.1:${await freePorts(1)}`];
  const targets = ports.map((port) => `127.0.0.1:${port}`);
  const job = { job_name: 'any', scrape_interval: '1s', static_configs: [{ targets }] };
  writeFileSync(config, JSON.stringify({ scrape_configs: [job] }));
  const options = { 'config.file': config, 'storage.tsdb.path': join(folder, 'tsdb'), 'web.listen-address': address };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const child = spawn(prometheusProgram('prometheus'), flags, { stdio: 'ignore' });
  const exited = once(child, 'exit');
  return {
    /** Nothing while it starts. Throws for a query that it cannot run. */
    async query(query: string) {
      const response = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query }).toString()}`).catch(
        () => undefined,
      );
      if (!response || response.status === 503) return [];
      const { data, error } = await response.json();
      if (error) throw new Error(`${error} in ${query}`);
      return data.result;
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
