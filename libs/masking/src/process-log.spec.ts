import { Mask } from './mask.js';
import { keepOutOfLogs, maskLogLine } from './process-log.js';

const own = new Mask(['operator-token-1']);
const lineOf = (entry: object): string => `${JSON.stringify(entry)}\n`;

it("masks the installation's secrets and those that the process has handled, and the line stays JSON", () => {
  const secret = keepOutOfLogs('"quoted\\key-0123"');
  const line = lineOf({ msg: `said ${secret}`, nested: ['operator-token-1'], pid: 1 });
  expect(JSON.parse(maskLogLine(line, own))).toEqual({ msg: 'said [masked]', nested: ['[masked]'], pid: 1 });
});

it('keeps a secret that is in use, and forgets one that has long been unused', () => {
  keepOutOfLogs('unused-secret-1');
  for (let count = 0; count < 2100; count++) {
    keepOutOfLogs(`${count}-other`);
    if (count % 500 === 0) keepOutOfLogs('in-use-secret-1');
  }
  expect(maskLogLine(lineOf({ msg: 'in-use-secret-1 unused-secret-1' }), own)).toContain('[masked] unused-secret-1');
});
