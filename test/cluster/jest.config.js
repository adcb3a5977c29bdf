import config from '../../jest.config.js';

export default {
  ...config,
  rootDir: '../..',
  roots: ['<rootDir>/test'],
  // The contract that every kind of sandbox has to meet, and then what is particular to a cluster.
  testMatch: ['**/e2e/{containment,link,main-job,workspaces}.spec.ts', '**/cluster/*.spec.ts'],
  testPathIgnorePatterns: [],
  globalSetup: undefined,
  globalTeardown: undefined,
  maxWorkers: 1,
  testTimeout: 900_000,
};
