import { PassThrough } from 'node:stream';
import { type Options, pinoHttp } from 'pino-http';
import { readConfig } from './config.js';
import { describeError, loggingOptions } from './logging.js';

it("keeps an error's kind, code and place, and none of what it quotes", () => {
  const cause = Object.assign(new TypeError('bad value "secret-one"\n    at secret-two'), {
    code: '22P02',
    parameters: ['secret-three'],
  });
  const described = describeError(new Error('secret-four', { cause }));
  expect(JSON.stringify(described)).not.toContain('secret-');
  expect(described).toMatchObject({
    cause: {
      type: 'TypeError',
      code: '22P02',
      stack: expect.arrayContaining([expect.stringContaining('logging.spec')]),
    },
  });
});

it("masks the installation's own secrets in a line", () => {
  const config = readConfig({
    WORKMATE_DATA: 'unused',
    WORKMATE_SANDBOX: 'none',
    WORKMATE_APP_DATABASE_URL: 'postgres://app:p%40ssword-123@127.0.0.1/workmate',
    WORKMATE_MASTER_KEY: Buffer.from('0123456789abcdefghijklmnopqrstuv').toString('base64'),
    WORKMATE_OPERATOR_TOKEN: 'operator-token-1',
  });
  const output = new PassThrough();
  const { logger } = pinoHttp(loggingOptions(config, 'api').pinoHttp as Options, output);
  logger.warn({ said: `p@ssword-123 ${config.masterKey.toString('base64')}` }, 'with operator-token-1');
  expect(JSON.parse(String(output.read()))).toMatchObject({ said: '[masked] [masked]', msg: 'with [masked]' });
});
