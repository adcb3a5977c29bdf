import { readFileSync } from 'node:fs';
import { readConfig } from './config.js';
import { packageFile } from './package-files.js';

const REQUIRED = {
  WORKMATE_DATA: 'data',
  WORKMATE_APP_DATABASE_URL: 'postgres://app@db/workmate',
  WORKMATE_MASTER_KEY: Buffer.alloc(32).toString('base64'),
  WORKMATE_OPERATOR_TOKEN: 'token',
  WORKMATE_SANDBOX: 'docker',
};

it('takes values as people type them, and an empty one as not set', () => {
  const typed = {
    WORKMATE_PORT: ' 8080 ',
    WORKMATE_HOST: '',
    WORKMATE_LOG_LEVEL: 'WARN',
    WORKMATE_PRIVATE_HOSTS: 'a.corp, b.corp;c.corp,',
    WORKMATE_PUBLIC_URL: 'https://Work.example/',
  };
  expect(readConfig({ ...REQUIRED, ...typed })).toMatchObject({
    port: 8080,
    host: '127.0.0.1',
    logLevel: 'warn',
    privateHosts: ['a.corp', 'b.corp', 'c.corp'],
    publicUrl: 'https://work.example',
  });
});

it('names every wrong setting, and not its value', () => {
  const read = () => readConfig({ ...REQUIRED, WORKMATE_TURN_SECONDS: '10m', WORKMATE_MASTER_KEY: 'hunter2' });
  expect(read).toThrow(/WORKMATE_MASTER_KEY[^]*WORKMATE_TURN_SECONDS/);
  expect(read).not.toThrow(/hunter2/);
});

it('has no setting that the manual leaves out', () => {
  const names = (file: string) => new Set(readFileSync(packageFile(file), 'utf8').match(/WORKMATE_[A-Z_]+/g));
  expect([...names('libs/foundation/src/config.ts').difference(names('docs/settings.md'))]).toEqual([]);
});
