import { randomUUID } from 'node:crypto';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const REQUESTS = 400;
const world = useWorld('bubblewrap', () => ({
  WORKMATE_TENANT_OPEN_TURNS: '1',
  WORKMATE_MEMBER_REQUESTS: String(REQUESTS),
}));

it("refuses a member's requests past the rate, and nobody else's", async () => {
  const [hasty, other] = [await world.company(), await world.company()];
  for (let count = 0; count < REQUESTS - 10; count++) await hasty.get('/me');
  for (let count = 0; count < 10; count++) await hasty.request('GET', '/me');
  expect((await hasty.request('GET', '/me')).body).toMatchObject({
    status: 429,
    code: 'too_many_requests',
    detail: expect.stringMatching(/400 requests a minute. Try again in \d+ s/),
  });
  expect((await other.request('GET', '/me')).status).toBe(200);
});

it('takes no trigger past the open turns, but commands, and the same message later', async () => {
  const office = await world.office('feishu', 'webhook', { settings: { replyIn: 'place', language: 'en' } });
  const { company, bot } = office;
  const held = gate(say('Never seen.'));
  const first = await company.send(bot, world.script(held.step), { room: 'first' });
  await held.reached;

  const second = () => company.request('POST', `/bots/${bot}/messages`, { room: 'second', id: 'm', text: 'Hello' });
  expect((await second()).body).toMatchObject({ status: 429, code: 'too_many_turns' });
  await office.mention(office.lin, 'Hello');
  expect((await until('a refusal', () => office.posts()[0])).text).toContain('I have not taken this one');

  await company.post(`/bots/${bot}/messages`, { room: 'first', text: '/stop' });
  expect(await company.outcome(first)).toMatchObject({ status: 'cancelled' });
  expect(await company.outcome((await second()).body.turnId)).toMatchObject({ status: 'done' });
});

it.each([
  ['/chat/completions', 499, /^200/],
  ['/chat/completions', 500, /^400 .*500 levels/],
  ['/../mcp', 100_000, /^400 .*500 levels/],
])('from a sandbox, answers %s with %d levels inside', async (path, levels, answer) => {
  const company = await world.company();
  const program = `fetch(process.env.WORKMATE_GATEWAY_URL + "${path}", {
    method: "POST", headers: { authorization: "Bearer " + process.env.WORKMATE_TOKEN },
    body: JSON.stringify({ model: "m1", messages: [{ role: "user", content: "Hi" }], deep: null }).replace("null", "[".repeat(${levels}) + "]".repeat(${levels})),
  }).then(async (response) => console.log(response.status, await response.text()))`;
  const turn = await company.ask(await company.lightBot(), world.script(shell(`node -e '${program}'`), repeatOutput));
  expect(turn.reply).toMatch(answer);
});

// Last, as the tests' one network stays shut out for the rest of the minute.
it('refuses a network without valid credentials past the rate, but not those that it has accepted', async () => {
  const office = await world.office('feishu', 'webhook', { settings: { replyIn: 'place' } });
  const { company } = office;
  await office.say(office.lin, 'Before');
  const stranger = new Client(company.server, 'not-a-token');
  const knock = async () => (await stranger.request('GET', '/me')).body;
  expect(await knock()).toMatchObject({ status: 401 });
  const refusal = await until('the limit', async () =>
    (await Promise.all(Array.from({ length: 50 }, knock))).find(({ status }) => status === 429),
  );
  expect(refusal.detail).toMatch(/^Without a valid token or signature, a network can make 400 requests a minute/);

  const statusOf = async (client: Client, method: string, path: string) => (await client.request(method, path)).status;
  const nobody = new Client(company.server, undefined);
  const webhook = `/${new URL(office.app.webhookUrl).pathname}`;
  expect(await statusOf(nobody, 'GET', '/me')).toBe(429);
  expect(await statusOf(nobody, 'POST', '/invitations/accept')).toBe(429);
  expect(await statusOf(nobody, 'POST', `/webhooks/${randomUUID()}`)).toBe(429);
  expect(await statusOf(stranger, 'GET', '//git/any.git/info/refs')).toBe(429);
  expect(await statusOf(nobody, 'GET', '//readyz')).toBe(200);
  expect(await statusOf(company, 'GET', '/me')).toBe(200);
  expect(await statusOf(nobody, 'POST', webhook)).toBe(429);
  expect((await office.ask(office.lin, { text: 'Still here.' })).text).toContain('Done.');
  expect(await statusOf(nobody, 'GET', '/me')).toBe(429);
});
