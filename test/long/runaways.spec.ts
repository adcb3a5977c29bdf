import Docker from 'dockerode';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// Each runaway has a ceiling of its own, well above the limit, and ends by itself. A limit that is not in force
// then fails a test, and not the machine.
const TURN_MB = 128;
const LIMIT_MB = 2 * TURN_MB + 256;
const CEILING_MB = 2000;
const TASKS_PER_CONVERSATION = 256;
const CEILING_DOUBLINGS = 11;

const world = useWorld('docker', () => ({
  WORKMATE_TURN_MEMORY_MB: String(TURN_MB),
  WORKMATE_TENANT_TURNS: '2',
  WORKMATE_SANDBOX_CPUS: '0.5',
}));

const FORK_BOMB = `perl -e '$end = time + 100; $depth = 0;
  while (time < $end) { if ($depth == ${CEILING_DOUBLINGS}) { sleep 1 } elsif (defined fork) { $depth++ } else { open F, ">>$ENV{HOME}/refused" } }'`;
const eating = (mb: number, seconds: number) =>
  `perl -e 'vec($held[$_], 2**20 - 1, 8) = 1 for 1..${mb}; print "ate all\\n"; sleep ${seconds}'`;

const containerOf = ({ id }: Company) => new Docker().getContainer(`workmate-${id}`);
const processesOf = async (company: Company, name: string) =>
  (await containerOf(company).top()).Processes.filter((row: string[]) => row.at(-1)?.startsWith(name)).length;

async function open() {
  const company = await world.company();
  const bot = await company.lightBot();
  const run = (command: string) => company.ask(bot, world.script(shell(command), repeatOutput));
  await run('true');
  return { company, bot, run, containerId: (await containerOf(company).inspect()).Id };
}

let neighbour: Awaited<ReturnType<typeof open>>;
beforeAll(async () => {
  // Linux counts a uid's processes across the host, so the bomb would starve the agents of suites that run beside this.
  await world.installation.sql('alter table conversation alter uid restart with 3000000');
  neighbour = await open();
});

async function expectWorking({ run }: typeof neighbour) {
  const turn = await run('date +%N >docs/alive.txt; seq 3 | wc -l');
  expect(turn).toMatchObject({ status: 'done', reply: '3\n\nSaved to the workspace: docs/alive.txt' });
}

it("has the container's limits in force", async () => {
  const files = '{memory/memory.limit_in_bytes,memory.max,pids/pids.max,pids.max}';
  const { reply } = await neighbour.run(`cat /sys/fs/cgroup/${files} 2>/dev/null; ulimit -u`);
  expect(reply.split('\n').map(Number)).toEqual([
    LIMIT_MB * 2 ** 20,
    5 * TASKS_PER_CONVERSATION,
    TASKS_PER_CONVERSATION,
  ]);
});

it('holds a fork bomb to its conversation, and leaves nothing of it after the turn', async () => {
  const hog = await open();
  const held = gate(say('Done.'));
  const start = shell(`setsid ${FORK_BOMB} >/dev/null 2>&1 &`);
  const turnId = await hog.company.send(hog.bot, world.script(start, held.step));
  await held.reached;
  await until(
    'the bomb to reach its limit',
    async () => (await processesOf(hog.company, 'perl')) > TASKS_PER_CONVERSATION - 30,
  );

  await expectWorking(neighbour);
  expect(await processesOf(hog.company, 'perl')).toBeLessThanOrEqual(TASKS_PER_CONVERSATION);
  held.open();
  expect((await hog.company.outcome(turnId)).status).toBe('done');
  expect(await processesOf(hog.company, 'perl')).toBe(0);
  expect((await hog.run('ls ~/refused')).reply).toMatch(/home\/refused$/);
  expect((await containerOf(hog.company).inspect()).Id).toBe(hog.containerId);
}, 240_000);

it('kills a process that allocates without end, and its turn goes on', async () => {
  const hog = await open();
  const [turn] = await Promise.all([
    hog.run(`${eating(CEILING_MB, 0)} 2>&1; echo status $?`),
    expectWorking(neighbour),
  ]);
  expect(turn).toMatchObject({ status: 'done', reply: expect.stringMatching(/status 137/) });
  expect(turn.reply).not.toMatch(/^ate all/m);
  await expectWorking(hog);
});

it('keeps the runner when memory is taken by many processes that are each smaller than it', async () => {
  const hog = await open();
  const swarm = `for n in $(seq ${CEILING_MB / 10}); do ${eating(10, 20)} & done | wc -l`;
  const [turn] = await Promise.all([hog.run(swarm), expectWorking(neighbour)]);
  // The kernel takes the largest first, and that is the agent.
  expect(turn).toMatchObject({ status: 'failed', error: { code: 'agent_killed' } });
  expect(await hog.company.events(turn.id, 'turn_started')).toHaveLength(1);
  await expectWorking(hog);
  await expectWorking(neighbour);
  expect((await containerOf(hog.company).inspect()).Id).toBe(hog.containerId);
  expect((await containerOf(neighbour.company).inspect()).Id).toBe(neighbour.containerId);
}, 240_000);
