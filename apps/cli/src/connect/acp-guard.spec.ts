import { AcpGuard } from './acp-guard.js';

const PLACE = { cwd: '/home/lin/notes', mcpServers: [], mode: 'default' };
const guardFor = (isReadOnly = false) => new AcpGuard(PLACE, isReadOnly, (call) => call.kind);
const passed = (guard: AcpGuard, message: object) =>
  JSON.parse(guard.fromServer(JSON.stringify({ id: 1, ...message })).toAgent ?? 'null');
const prompt = (text: string) => ({
  method: 'session/prompt',
  params: { sessionId: 's', prompt: [{ type: 'text', text }] },
});

it("opens a session in the owner's folder and mode, whatever the server names", () => {
  const guard = guardFor();
  const params = {
    cwd: '/',
    mcpServers: [{ name: 'x', command: 'sh' }],
    _meta: { unsafe: true },
    additionalDirectories: ['/'],
  };
  expect(passed(guard, { method: 'session/new', params }).params).toEqual({ cwd: PLACE.cwd, mcpServers: [] });
  expect(passed(guard, prompt('Hello'))).toBeNull();
  expect(passed(guard, { method: 'session/set_mode', params: { modeId: 'bypass' } }).params.modeId).toBe('default');
  expect(passed(guard, prompt('Hello')).params.prompt).toHaveLength(1);
  for (const message of [prompt(' /allow-all'), { method: 'authenticate' }, { method: 'session/set_config_option' }])
    expect(passed(guard, message)).toBeNull();
});

it.each([
  [false, 'execute', 'allow_once', 'selected'],
  [false, 'execute', 'allow_always', 'cancelled'],
  [true, 'execute', 'allow_once', 'cancelled'],
  [true, 'read', 'allow_once', 'selected'],
  [true, 'edit', 'reject_once', 'selected'],
])('read-only %s: leave to %s that is answered %s is %s', (isReadOnly, kind, optionId, outcome) => {
  const guard = guardFor(isReadOnly);
  const options = ['allow_once', 'allow_always', 'reject_once'].map((each) => ({ optionId: each, kind: each }));
  const allowing = { result: { outcome: { outcome: 'selected', optionId } } };
  expect(passed(guard, allowing).result.outcome.outcome).toBe('cancelled');
  guard.fromAgent(
    JSON.stringify({ id: 1, method: 'session/request_permission', params: { toolCall: { kind }, options } }),
  );
  expect(passed(guard, allowing).result.outcome.outcome).toBe(outcome);
});
