import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { dialKeyed, keyedServer } from './keyed-socket.js';

const key = randomBytes(32);
let links = 0;
const server = keyedServer(key, (socket) => socket.end(`link ${++links}`));
const port = () => (server.address() as AddressInfo).port;

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

it('gives a link to the holder of the key, and to nobody else', async () => {
  await expect(dialKeyed('127.0.0.1', port(), randomBytes(32))).rejects.toMatchObject({
    code: expect.stringMatching(/^ERR_SSL/),
  });
  await once(connect(port(), '127.0.0.1').end('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n').resume(), 'close');
  expect(await text(await dialKeyed('127.0.0.1', port(), key))).toBe('link 1');
});
