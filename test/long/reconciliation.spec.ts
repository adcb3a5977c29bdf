import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply, SeenRequest } from '../stand-ins/model/scripted-model.js';
import { CALLING_BOT, installCallingAgent, order } from '../support/calling.js';
import { type Company, modelNamed } from '../support/company.js';
import { closeMonth } from '../support/usage.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const CALLS = Number(process.env.RECONCILE_CALLS ?? 10_000);
const SEED = process.env.RECONCILE_SEED ?? '1';
const CALLS_A_TURN = 100;
const KILLS = 3;
const APIS = ['openai-chat', 'openai-responses', 'anthropic'];
const CLASSES = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;
const CENT = 10n ** 10n;

const world = useWorld('bubblewrap', (folder) => {
  installCallingAgent(folder);
  return { WORKMATE_LEASE_SECONDS: '6' };
});

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const chance = (label: string) => parseInt(sha256(`${SEED} ${label}`).slice(0, 8), 16) / 2 ** 32;
const total = (amounts: bigint[]) => amounts.reduce((sum, amount) => sum + amount, 0n);
const inClasses = (counts) => CLASSES.map((kind) => counts?.[kind] ?? 0).join();

/** In 10⁻¹², from the prices in `company.ts` and the plan's 3.60 an hour, apart from the product's arithmetic. */
const costOf = ({ input, cacheRead, cacheWrite, output, sandboxMs }) =>
  BigInt(input * 3_000_000 + cacheRead * 300_000 + cacheWrite * 3_750_000 + output * 15_000_001) +
  BigInt(sandboxMs ?? 0) * 1_000_000n;

type Fate = 'whole' | 'streamed' | 'error' | 'cut' | 'left early' | 'left late';
const fates = new Map<SeenRequest, Fate>();
const tries = new Map<string, number>();

/** The same for the same call of the same turn, whatever the order in which things happen. */
function misbehave(request: SeenRequest): Reply {
  const [turn, index, letter] = request.prompt.split(' ');
  tries.set(request.raw, (tries.get(request.raw) ?? 0) + 1);
  const luck = chance(`${turn} ${index} ${tries.get(request.raw)}`);
  const text = 'Counted the stock. '.repeat(2 + luck * 9);
  const as = (fate: Fate, reply: Reply) => (fates.set(request, fate), reply);
  if (luck < 0.04) return as('error', { status: [400, 429, 500, 503][Math.floor(luck * 100)] });
  if (letter === 'w') return as('whole', { text });
  if (luck < 0.08) return as('cut', { text, cut: true });
  if (letter === 's') return as('streamed', { text });
  return luck < 0.5
    ? as('left early', { text, pause: new Promise(() => undefined) })
    : as('left late', { text, pause: sleep(100) });
}

/** For each API, a company on the operator's model and one on its own key. */
async function openCompanies() {
  const { operator } = world.installation;
  await operator.post('/operator/plans', {
    slug: 'metered',
    name: 'Metered',
    currency: 'USD',
    monthlyFee: '0',
    sandboxHour: '3.60',
  });
  const firms: { company: Company; bot: string; api: string; key: string; isOffered: boolean }[] = [];
  for (const api of APIS)
    for (const isOffered of [true, false]) {
      const company = await world.company({ api });
      const key = isOffered ? world.model.newKey() : company.key;
      const offer = { slug: api, currency: 'USD', api, baseUrl: world.model.url, apiKey: key };
      if (isOffered) await operator.post('/operator/providers', { ...offer, models: [modelNamed('m1')] });
      await operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan: 'metered' });
      await company.ok('PUT', '/budget', { monthly: '1000' });
      const bot = await company.bot({ ...CALLING_BOT, model: `${isOffered ? api : 'main'}/m1` });
      firms.push({ company, bot, api, key, isOffered });
    }
  return firms;
}

function ledgerOf(company: Company) {
  return company.sql(
    `select u.id, u.at, e.at as "sentAt", e.data->>'sha256' as request, estimated, cost, invoice_month is not null as "isInvoiced",
       input_tokens::int as input, cache_read_tokens::int as "cacheRead", cache_write_tokens::int as "cacheWrite",
       output_tokens::int as output, sandbox_ms::int as "sandboxMs"
     from usage_entry u left join event e on e.tenant_id = $1 and e.type = 'model_request' and e.data->>'callId' = u.id::text
     where u.tenant_id = $1 order by u.id`,
    [company.id],
  );
}

it(`books ${CALLS} calls as the model counted them, through aborts, errors and killed workers, and invoices them`, async () => {
  const { installation, model } = world;
  model.fallback = misbehave;
  const firms = await openCompanies();

  const kills: number[] = [];
  const killing = async () => {
    for (let kill = 1; kill <= KILLS; kill++) {
      const due = Math.max((CALLS * kill) / (KILLS + 1), model.requests.length + 50);
      await until('more calls', () => model.requests.length >= due, 600_000);
      const killed = installation.kill('worker');
      kills.push(Date.now());
      await killed;
    }
  };
  const working = async ({ company, bot, api }: (typeof firms)[number], firm: number) => {
    for (let turn = 0; model.requests.length < CALLS || kills.length < KILLS; turn++) {
      const label = `${firm}.${turn}`;
      const letters = Array.from({ length: CALLS_A_TURN }, (_, index) =>
        'wwwwwwsssssssssssssl'.charAt(chance(`${label} ${index}`) * 20),
      ).join('');
      await company.ask(bot, order('calls', { api, label, letters, lanes: 5 }), { room: label });
    }
  };
  await Promise.all([killing(), ...firms.map(working)]);
  await until('the turns', async () => !(await installation.sql('select from turn where ended_at is null')).length);
  expect(await installation.sql('select call from reservation')).toEqual([]);
  await installation.sql('analyze');

  // The signal takes a moment to arrive.
  const wasKilled = (row) => kills.some((at) => +row.sentAt <= at + 50 && at <= +row.at);
  const tally = { calls: model.requests.length, exact: 0, aborted: 0, killed: 0 };
  const numbers: number[] = [];
  for (const { company, key, isOffered } of firms) {
    const ledger = await ledgerOf(company);
    const served = model.requests.filter((request) => request.key === key);
    const unmatched = Map.groupBy(served, ({ raw }) => sha256(raw));
    const faults: object[] = [];
    for (const row of ledger.filter(({ sandboxMs }) => sandboxMs === null)) {
      // A call's attempts have one body, and come in the order of their ids.
      const request = unmatched.get(row.request)?.shift();
      const fate = request && fates.get(request);
      const isAborted = fate === 'cut' || fate === 'left early' || fate === 'left late';
      const isRight = row.estimated
        ? (isAborted || wasKilled(row)) && costOf(row) > 0n
        : request && inClasses(row) === inClasses(request.counts);
      if (!isRight || row.isInvoiced !== isOffered) faults.push({ row, fate, counts: request?.counts });
      tally[row.estimated ? (isAborted ? 'aborted' : 'killed') : 'exact']++;
    }
    expect(faults).toEqual([]);
    expect([...unmatched.values()].flat()).toEqual([]);
    expect(new Set(served.map((request) => fates.get(request))).size).toBe(6);
    expect(ledger.filter((row) => BigInt(row.cost) !== costOf(row))).toEqual([]);
    expect(await company.sql('select amount from spending where subject_id = $1', [company.id])).toEqual([
      { amount: String(total(ledger.map(costOf))) },
    ]);

    const owed = total(ledger.filter(({ sandboxMs }) => isOffered || sandboxMs !== null).map(costOf));
    const invoice = await closeMonth(company);
    expect(BigInt(invoice.total.replace('.', ''))).toBe((owed + CENT / 2n) / CENT);
    numbers.push(invoice.number);
  }
  expect(numbers).toEqual([1, 2, 3, 4, 5, 6]);
  expect(Math.min(tally.aborted, tally.killed)).toBeGreaterThan(0);
  process.stderr.write(`Reconciled: ${JSON.stringify(tally)}\n`);
});
