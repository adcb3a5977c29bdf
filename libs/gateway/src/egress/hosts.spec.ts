import { HostList, isCovered } from './hosts.js';

it.each([
  ['HTTPS://Docs.Example.com./a?b', ['docs.example.com']],
  ['a.example:8443', ['a.example:8443']],
  ['bücher.example', ['xn--bcher-kva.example']],
  ['b.example，a.example;\r\nb.example', ['a.example', 'b.example']],
  ['.a.example', ['*.a.example']],
])('reads %j', (typed, entries) => expect(HostList.parse(typed)).toEqual(entries));

it.each([
  ['*.com', 'covers too much'],
  ['10.0.0.0/8', 'range of addresses'],
  ['a.example:99999', 'is not a host'],
])('refuses %j', (typed, cause) => expect(HostList.safeParse(typed).error?.message).toContain(cause));

it.each([
  ['*.a.example', 'x.y.a.example', 443, true],
  ['*.a.example', 'a.example', 443, false],
  ['*.a.example', 'xa.example', 443, false],
  ['*.a.example', 'x.a.example', 8443, false],
  ['*.a.example:8443', 'x.a.example', 8443, true],
  ['a.example:443', 'a.example', 80, false],
])('%s covers %s:%d: %s', (entry, host, port, covers) => expect(isCovered({ host, port }, [entry])).toBe(covers));
