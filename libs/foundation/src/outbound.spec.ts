import { isListedHost, isPublicAddress } from './outbound.js';

it.each(['1.1.1.1', '172.32.0.1', '2606:4700::1111', '::ffff:1.1.1.1', '64:ff9b::101:101'])(
  '%s is public',
  (address) => {
    expect(isPublicAddress(address)).toBe(true);
  },
);

it.each(
  `0.0.0.0 10.1.2.3 100.100.1.1 127.8.8.8 169.254.1.1 172.31.255.255 192.168.0.1 198.18.0.1 224.0.0.1 255.255.255.255
  :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1`.split(/\s+/),
)('%s is not', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

it.each<[string, string, number, boolean]>([
  ['llm.corp', 'llm.corp', 8000, true],
  ['LLM.Corp', 'llm.corp', 443, true],
  ['llm.corp:80', 'llm.corp', 80, true],
  ['llm.corp:80', 'llm.corp', 5432, false],
  ['http://llm.corp:8000/v1', 'llm.corp', 8000, true],
  ['llm.corp', 'evil.llm.corp', 443, false],
  ['::1', '::1', 80, true],
  ['[::1]:81', '::1', 81, true],
  ['not a host', 'not', 80, false],
])('the entry %s lets %s:%d through: %s', (entry, hostname, port, expected) => {
  expect(isListedHost(hostname, port, [entry])).toBe(expected);
});
