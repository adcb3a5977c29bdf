import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { scratchFolder } from '../support/installation.js';
import { promtool, RULES, RULES_FILE } from '../support/prometheus.js';

/** A series, and its value at each minute in promtool's notation. Null takes a series away. */
type Series = Record<string, string | null>;

const level = (value: number) => `${value}+0x40`;
const perMinute = (count: number) => `0+${count}x40`;
/** All at once, eight minutes before the alerts are looked at. */
const burst = (count: number) => `0+0x31 ${count}+0x8`;

const failures = (code: string) => `workmate_turn_failures_total{code="${code}"}`;
const waits = (le: string) => `workmate_turn_queue_wait_seconds_bucket{le="${le}"}`;
const requests = (status: number) =>
  `http_server_request_duration_seconds_count{http_response_status_code="${status}"}`;
const calls = (error = '') =>
  `gen_ai_client_operation_duration_seconds_count{gen_ai_provider_name="openai",workmate_key_owner="tenant",error_type="${error}"}`;
const channels = (health: string) => `workmate_channels{platform="slack",health="${health}"}`;
const events = (result: string) => `workmate_channel_events_total{platform="slack",result="${result}"}`;
const deliveries = (result: string) => `workmate_delivery_attempts_total{platform="slack",result="${result}"}`;

const API: Series = {
  'workmate_up{process="api"}': level(1),
  'workmate_database_up{process="api"}': level(1),
  'workmate_turns_unattended_age_seconds{}': level(0),
  'workmate_deliveries_pending_age_seconds{}': level(1),
  [requests(200)]: perMinute(100),
  [channels('ok')]: level(9),
  [channels('down')]: level(1),
  [events('taken')]: perMinute(50),
};
const WORKER: Series = {
  'workmate_up{process="worker"}': level(1),
  'workmate_database_up{process="worker"}': level(1),
  'workmate_worker_places{state="busy"}': level(8),
  'workmate_worker_places{state="free"}': level(24),
  'workmate_turn_outcomes_total{status="done"}': perMinute(10),
  'workmate_turn_queue_wait_seconds_count{}': perMinute(10),
  ...Object.fromEntries(['30', '60', '+Inf'].map((le) => [waits(le), perMinute(10)])),
  [calls()]: perMinute(30),
  [deliveries('sent')]: perMinute(10),
};
const gone = (series: Series): Series => Object.fromEntries(Object.keys(series).map((name) => [name, null]));

// Each case changes a healthy installation with two of each process. `other` is another service in the same Prometheus.
const CASES: [string, { api?: Series; worker?: Series; other?: Series }, string[]][] = [
  ['a healthy installation', {}, []],
  ['no API', { api: gone(API) }, ['WorkmateNoApi']],
  [
    'no worker, with turns waiting',
    { worker: gone(WORKER), api: { 'workmate_turns_unattended_age_seconds{}': perMinute(60) } },
    ['WorkmateNoWorker', 'WorkmateTurnsUnattended'],
  ],
  ['workers that were away for a minute', { worker: { 'workmate_up{process="worker"}': '1+0x38 stale stale' } }, []],
  ['a database that refuses', { api: { 'workmate_database_up{process="api"}': level(0) } }, ['WorkmateDatabaseDown']],
  ['a database that hangs', { worker: { 'workmate_database_up{process="worker"}': null } }, ['WorkmateDatabaseDown']],
  ['errors in the API', { api: { [requests(500)]: perMinute(5) } }, ['WorkmateApiErrors']],
  ['a few errors among many requests', { api: { [requests(500)]: perMinute(1) } }, []],
  ["another service's errors", { other: { [requests(500)]: perMinute(500) } }, []],
  [
    'an age that only two replicas together would exceed',
    {
      api: {
        'workmate_turns_unattended_age_seconds{}': level(100),
        'workmate_deliveries_pending_age_seconds{}': level(800),
      },
    },
    [],
  ],
  ['an old turn between two workers', { api: { 'workmate_turns_unattended_age_seconds{}': '0+0x39 900' } }, []],
  ['full workers', { worker: { 'workmate_worker_places{state="free"}': level(0) } }, ['WorkmateWorkersFull']],
  ['most turns waiting long', { worker: { [waits('30')]: perMinute(2) } }, ['WorkmateQueueSlow']],
  ['some turns waiting long', { worker: { [waits('30')]: perMinute(7) } }, []],
  ['failing turns', { worker: { [failures('agent_crashed')]: perMinute(4) } }, ['WorkmateTurnsFailing']],
  ['spent budgets', { worker: { [failures('budget_exceeded')]: perMinute(4) } }, []],
  [
    'turns that keep being cut off',
    { worker: { 'workmate_turn_retries_total{}': perMinute(1) } },
    ['WorkmateTurnsCutOff'],
  ],
  ['one worker that died with its turns', { worker: { 'workmate_turn_retries_total{}': burst(30) } }, []],
  ['an internal error', { worker: { [failures('internal_error')]: burst(1) } }, ['WorkmateInternalErrors']],
  [
    'sandboxes that do not start',
    { worker: { [failures('sandbox_unavailable')]: burst(2) } },
    ['WorkmateSandboxesFailing'],
  ],
  ['two sandboxes that did not start', { worker: { [failures('sandbox_unavailable')]: burst(1) } }, []],
  [
    "the operator's key",
    { worker: { [failures('operator_model_unavailable')]: burst(1) } },
    ['WorkmateOfferedModelUnavailable'],
  ],
  ["a provider's outage", { worker: { [calls('provider_error')]: perMinute(20) } }, ['WorkmateProviderFailing']],
  ["a tenant's wrong key", { worker: { [calls('provider_key_rejected')]: perMinute(20) } }, []],
  ["a platform's outage", { api: { [channels('down')]: level(9) } }, ['WorkmateChannelsDown']],
  ['events that are not stored', { api: { [events('failed')]: perMinute(10) } }, ['WorkmateEventsFailing']],
  [
    'a stuck message',
    { api: { 'workmate_deliveries_pending_age_seconds{}': perMinute(60) } },
    ['WorkmateDeliveriesStuck'],
  ],
  ['messages that are given up', { worker: { [deliveries('failed')]: perMinute(3) } }, ['WorkmateDeliveriesFailing']],
  ['messages that a content policy refuses', { worker: { [deliveries('refused')]: perMinute(3) } }, []],
];

const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const from = (instances: string[], all: Series) =>
  instances.flatMap((instance) =>
    Object.entries(all).flatMap(([series, values]) =>
      values ? [{ series: series.replace('{', `{instance="${instance}",`), values }] : [],
    ),
  );

it('raises just the alerts that each case calls for', () => {
  const tests = CASES.map(([name, { api, worker, other = {} }, alerts]) => ({
    name,
    interval: '1m',
    input_series: [
      ...from(['api-1', 'api-2'], { ...API, ...api }),
      ...from(['worker-1', 'worker-2'], { ...WORKER, ...worker }),
      ...from(['other'], other),
    ],
    promql_expr_test: [
      {
        expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '40m',
        exp_samples: alerts.map((alert) => ({ labels: `{alertname="${alert}"}`, value: 1 })),
      },
    ],
  }));
  const file = join(folder, 'cases.yaml');
  writeFileSync(file, JSON.stringify({ rule_files: [RULES_FILE], evaluation_interval: '1m', tests }));
  expect(promtool('test', 'rules', file)).toEqual({ status: 0, output: expect.stringContaining('SUCCESS') });
});

it('has a case and a paragraph of the manual for each alert', () => {
  const alerts = new Set(RULES.map(({ alert }) => alert));
  expect(new Set(CASES.flatMap(([, , raised]) => raised))).toEqual(alerts);
  const manual = readFileSync(fromRoot('docs/observability.md'), 'utf8');
  expect(new Set(manual.match(/(?<=^### )Workmate\w+$/gm))).toEqual(alerts);
});
