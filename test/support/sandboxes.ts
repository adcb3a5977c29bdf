import { execFileSync } from 'node:child_process';
import Docker from 'dockerode';
import type { Installation } from './installation.js';

const PROGRAMS = { runner: 'runner[.]mjs', agent: 'agent[.]mjs' };

export interface Running {
  name: string;
  kill(victim: 'sandbox' | keyof typeof PROGRAMS): Promise<unknown>;
}

async function containersOf(installation: Installation): Promise<Running[]> {
  const docker = new Docker();
  const tenants = (await installation.sql('select id from tenant')).map(({ id }) => id);
  return (await docker.listContainers({ all: true }))
    .filter(({ Labels }) => tenants.includes(Labels['workmate.tenant']))
    .map(({ Id }) => ({
      name: `container ${Id}`,
      async kill(victim) {
        const container = docker.getContainer(Id);
        if (victim === 'sandbox') return container.kill();
        const script = `kill -9 $(grep -lsa '${PROGRAMS[victim]}' /proc/[0-9]*/cmdline | cut -d/ -f3)`;
        return (await container.exec({ Cmd: ['sh', '-c', script] })).start({ Detach: true });
      },
    }));
}

/** Known by the data folder that they mount, so also after their worker has died. */
function bubblewrapsOf(installation: Installation): Running[] {
  const processes = execFileSync('ps', ['-ewwo', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, ...args]) => ({ pid: Number(pid), parent: Number(parent), args: args.join(' ') }));
  const below = (pid: number) =>
    processes.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  const walls = processes.filter(({ args }) => /^\S*bwrap /.test(args) && args.includes(installation.data));
  return walls
    .filter(({ parent }) => !walls.some(({ pid }) => pid === parent))
    .map((root) => ({
      name: `process ${root.pid}`,
      async kill(victim) {
        const inside = below(root.pid).filter((each) => !walls.includes(each));
        const victims = victim === 'sandbox' ? [root] : inside.filter(({ args }) => args.match(PROGRAMS[victim]));
        if (victims.length === 0) throw new Error(`No ${victim} runs there.`);
        for (const { pid } of victims) process.kill(pid, 'SIGKILL');
      },
    }));
}

export const sandboxesOf = async (installation: Installation) =>
  installation.sandbox === 'docker' ? containersOf(installation) : bubblewrapsOf(installation);
