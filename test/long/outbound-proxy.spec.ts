import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { hello, useSites } from '../stand-ins/outside/site.js';
import { modelNamed } from '../support/company.js';
import { useOpenWorld } from '../support/outside.js';

/** Names that only the proxy can resolve. It leads each to the port of this machine that the test has put here. */
const outside = new Map<string, string>();
const asked: string[] = [];
const proxy = createServer().on('connect', ({ url = '', headers }, client) => {
  asked.push(url);
  const port = outside.get(url);
  if (headers['proxy-authorization'] !== `Basic ${btoa('clerk:p@ss')}`)
    return void client.end('HTTP/1.1 407 No\r\n\r\n');
  if (!port) return void client.end('HTTP/1.1 403 No\r\n\r\n');
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  pipeline(client, connect(Number(port), '127.0.0.1'), client, () => undefined);
});
beforeAll(() => once(proxy.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void proxy.close());

const { world, tls, run } = useOpenWorld('bubblewrap', {
  get WORKMATE_PROXY_URL() {
    return `http://clerk:p%40ss@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  },
});
const startSite = useSites();

it('a model is reached through the proxy, a listed private host past it, and no other private host at all', async () => {
  const company = await world.company();
  const provider = (slug: string, baseUrl: string) =>
    company.request('POST', '/providers', {
      slug,
      api: 'openai-chat',
      baseUrl,
      apiKey: company.key,
      models: [modelNamed('m1')],
    });
  expect(await company.ask(await company.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
  expect((await provider('inside', 'http://localhost:1/v1')).body.code).toBe('private_address');
  expect(asked).toEqual([]);

  outside.set('models.invalid:80', new URL(world.model.url).port);
  await provider('outside', 'http://models.invalid/v1');
  expect(await company.ask(await company.lightBot({ model: 'outside/m1' }), 'Hello')).toMatchObject({ status: 'done' });
  expect(asked).toContain('models.invalid:80');

  await provider('barred', 'http://barred.invalid/v1');
  const { error } = await company.ask(await company.lightBot({ model: 'barred/m1' }), 'Hello');
  expect(error.code).toBe('provider_unreachable');
  expect(world.installation.output).toContain('outbound proxy answered 403 for barred.invalid:80');
  expect(world.installation.output).not.toContain('p@ss');
});

it("a bot's own connections, an import and a request over TLS take it too", async () => {
  const company = await world.company();
  const site = await startSite(hello, { ...tls, address: '127.0.0.1' });
  outside.set('site.invalid:443', String(site.port));
  const bot = await company.lightBot();
  await company.patch(`/bots/${bot}/egress`, { hosts: ['site.invalid'], others: 'deny' });
  expect((await run(company, bot, 'curl -sSk https://site.invalid')).reply).toBe('hello');

  const { body } = await company.request('POST', '/workspaces', { slug: 'far', url: 'https://site.invalid/far.git' });
  expect([body.code, site.visits.at(-1)?.url]).toEqual([
    expect.stringMatching(/^import_/),
    expect.stringContaining('/far.git/'),
  ]);

  const baseUrl = 'https://site.invalid/v1';
  await company.post('/providers', {
    slug: 'tls',
    api: 'openai-chat',
    baseUrl,
    apiKey: 'key',
    models: [modelNamed('m1')],
  });
  await company.ask(await company.lightBot({ model: 'tls/m1' }), 'Hello');
  expect(site.visits.at(-1)?.url).toBe('/v1/chat/completions');
});
